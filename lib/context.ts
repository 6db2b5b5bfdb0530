import { isAbsolute, join, resolve } from "node:path";
import { failure } from "./errors.ts";

export type Environment = Readonly<Record<string, string>>;

/** What an operation tells its front end while it runs. */
export type Progress =
  | { type: "info" | "warning"; message: string }
  | { type: "step-started" | "step-ended"; message: string }
  | { type: "output"; bytes: Uint8Array };

/** Everything that the library knows of the process it runs in. */
export interface Context {
  readonly cwd: string;
  readonly env: Environment;
  readonly databasePath: string;
  readonly cacheDir: string;
  readonly userSettingsPath: string;
  /** Where new worktrees go, when the caller overrides the settings. */
  readonly baseDir: string | undefined;
  /** The command that runs wt again, for background chores. */
  readonly self: readonly [string, ...string[]];
  readonly signal: AbortSignal;
  readonly report: (progress: Progress) => void;
}

export interface ContextOptions
  extends Pick<Context, "cwd" | "env" | "self">, Partial<Pick<Context, "signal" | "report">> {
  database?: string;
  baseDir?: string;
}

/** Git sets these inside hooks. They would point every git that we start at the wrong checkout. */
const INHERITED_GIT_STATE =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|REFLOG_ACTION|\w+_PATHSPECS)$/;

export function createContext(options: ContextOptions): Context {
  const env = Object.fromEntries(
    // WT_CD_FILE is how the user's shell hears from the one wt that it started.
    Object.entries(options.env).filter(([name]) =>
      !INHERITED_GIT_STATE.test(name) && name !== "WT_CD_FILE"
    ),
  );
  const database = options.database || env.WT_DATABASE;
  return {
    cwd: options.cwd,
    env,
    databasePath: database
      ? resolve(options.cwd, database)
      : join(userFolder(env, "XDG_STATE_HOME", ".local/state"), "state.db"),
    cacheDir: userFolder(env, "XDG_CACHE_HOME", ".cache"),
    userSettingsPath: join(userFolder(env, "XDG_CONFIG_HOME", ".config"), "config.toml"),
    baseDir: options.baseDir && resolve(options.cwd, options.baseDir),
    self: options.self,
    signal: options.signal ?? new AbortController().signal,
    report: options.report ?? (() => {}),
  };
}

function userFolder(env: Environment, variable: string, fallback: string): string {
  const configured = env[variable];
  if (configured && isAbsolute(configured)) return join(configured, "wt");
  if (env.HOME) return join(env.HOME, fallback, "wt");
  throw failure("no_home", `Neither HOME nor ${variable} is set`, {
    hint: "Set HOME to your home folder.",
  });
}

export function inform(context: Context, message: string): void {
  context.report({ type: "info", message });
}

export function warn(context: Context, message: string): void {
  context.report({ type: "warning", message });
}

/** Runs a step that may be long, so that the front end can show progress. */
export async function step<T>(
  context: Context,
  message: string,
  run: () => Promise<T>,
): Promise<T> {
  context.report({ type: "step-started", message });
  try {
    return await run();
  } finally {
    context.report({ type: "step-ended", message });
  }
}
