import type { Context, Environment } from "../context.ts";
import { failure, knownFault, type WtError } from "../errors.ts";
import { sleep } from "../system/concurrency.ts";
import { appendingTo, capture, type Captured } from "../system/process.ts";
import { nonEmptyLines } from "../system/text.ts";

export interface GitOverrides {
  env?: Environment;
  /** Settings passed with `-c`. */
  config?: Readonly<Record<string, string>>;
}

export interface RunOptions {
  input?: string | Uint8Array;
  /** Exit codes besides 0 that are answers. Any other throws, so a failure never reads as "none". */
  allow?: readonly number[] | "any";
  /** A file for both output streams, so that a server started by a hook holds none of our pipes. */
  log?: string;
}

const GIT_ENVIRONMENT = {
  // Looking must not take index.lock from under an agent.
  GIT_OPTIONAL_LOCKS: "0",
  LANGUAGE: "en",
  // Tells wt's own hooks who is calling.
  WT_INTERNAL: "1",
};

/** While any checkout is added or removed, a git that lists them all can die before it writes. */
const CHECKOUT_IN_FLUX = /^fatal: (bad object |failed to read .*\/|Invalid path '.*\/)worktrees\//m;
const RETRY_PAUSES_MS = [20, 100, 500, 1500];

/** Runs git in one folder. Only code in lib/git calls its methods; the rest passes it along. */
export class Git {
  constructor(
    readonly context: Context,
    readonly cwd: string,
    readonly overrides: GitOverrides = {},
  ) {}

  at(cwd: string): Git {
    return new Git(this.context, cwd, this.overrides);
  }

  with({ env, config }: GitOverrides): Git {
    return new Git(this.context, this.cwd, {
      env: { ...this.overrides.env, ...env },
      config: { ...this.overrides.config, ...config },
    });
  }

  /** Skips the hooks folder, which a relative `core.hooksPath` lets a checkout supply. */
  withoutHooks(): Git {
    return this.with({ config: { "core.hooksPath": "/dev/null" } });
  }

  /** Fails where git or LFS would download something. */
  offline(): Git {
    return this.with({
      env: { GIT_ALLOW_PROTOCOL: "none" },
      config: { "lfs.url": "file:///dev/null" },
    });
  }

  /** Waits three seconds, and not a tenth of one, for another git to release a ref. */
  waitingForRefLocks(): Git {
    return this.with({
      config: { "core.filesRefLockTimeout": "3000", "reftable.lockTimeout": "3000" },
    });
  }

  async run(
    args: readonly string[],
    { input, allow = [], log }: RunOptions = {},
  ): Promise<Captured> {
    const settings = Object.entries(this.overrides.config ?? {})
      .flatMap(([key, value]) => ["-c", `${key}=${value}`]);
    const env = { ...GIT_ENVIRONMENT, ...this.overrides.env };
    const command = ["git", ...settings, ...args] as const;
    const attempt = () =>
      capture(this.context, log ? appendingTo(log, command) : command, {
        cwd: this.cwd,
        env,
        input,
      });
    let result = await attempt();
    for (const pause of RETRY_PAUSES_MS) {
      if (result.code === 0 || !CHECKOUT_IN_FLUX.test(result.stderr)) break;
      await sleep(pause);
      result = await attempt();
    }
    if (result.code === 0 || allow === "any" || allow.includes(result.code)) return result;
    throw gitFailure(args, result);
  }

  /** The output without its final newline. */
  async text(args: readonly string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).stdout.replace(/\n$/, "");
  }

  async lines(args: readonly string[], options?: RunOptions): Promise<string[]> {
    const text = await this.text(args, options);
    return text === "" ? [] : text.split("\n");
  }

  /** The NUL-terminated fields of a `-z` command. */
  async fields(args: readonly string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.split("\0").slice(0, -1);
  }

  /** For commands that answer yes with 0 and no with 1. */
  async succeeds(args: readonly string[]): Promise<boolean> {
    return (await this.run(args, { allow: [1] })).code === 0;
  }
}

export function gitFailure(args: readonly string[], { code, stderr }: Captured): WtError {
  const fault = knownFault(stderr);
  return failure(fault?.code ?? "git_failed", `git ${args[0]} failed with exit code ${code}`, {
    evidence: nonEmptyLines(stderr).slice(-12),
    hint: fault?.hint ?? "Fix what git reports, then run the command again.",
  });
}

/** Git matches each pathspec against each file, so past this many a look at all files is quicker. */
export const MOST_PATHSPECS = 200;

/** Input for a `-z --stdin` command. */
export function nulTerminated(items: readonly string[]): string {
  return items.map((item) => `${item}\0`).join("");
}
