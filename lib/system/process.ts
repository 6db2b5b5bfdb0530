import { resolve } from "node:path";
import type { Context, Environment } from "../context.ts";
import { failure } from "../errors.ts";
import { sleep } from "./concurrency.ts";
import { exists, unlessMissing } from "./files.ts";
import { decode, encode } from "./text.ts";

export type CommandLine = readonly [program: string, ...args: string[]];

export interface SpawnOptions {
  cwd: string;
  /** Added to the context's environment. */
  env?: Environment;
}

export interface Captured {
  code: number;
  bytes: Uint8Array<ArrayBuffer>;
  readonly stdout: string;
  readonly stderr: string;
}

/** Where the context's PATH has a program, if it does. */
export function findProgram(context: Context, program: string): string | undefined {
  const folders = program.includes("/") ? [""] : (context.env.PATH ?? "").split(":");
  return folders.map((folder) => resolve(context.cwd, folder, program)).find((path) => {
    try {
      const info = Deno.statSync(path);
      return info.isFile && (info.mode! & 0o111) !== 0;
    } catch {
      return false; // PATH often names folders that are missing or closed to this user.
    }
  });
}

/** Starts a program with the context's environment, and names the cause when it cannot. */
export function spawn(
  context: Context,
  [program, ...args]: CommandLine,
  options: SpawnOptions & Deno.CommandOptions,
): Deno.ChildProcess {
  context.signal.throwIfAborted();
  const env = { ...context.env, PWD: options.cwd, ...options.env };
  try {
    return new Deno.Command(program, { ...options, args, env, clearEnv: true }).spawn();
  } catch (cause) {
    if (!exists(options.cwd)) {
      throw failure("missing_folder", `The folder ${options.cwd} does not exist`, {
        hint: "Check the path. If it was a worktree, `wt verify` says what to do.",
        cause,
      });
    }
    if (!(cause instanceof Deno.errors.NotFound)) throw cause;
    throw failure("missing_program", `${program} is not installed, or not on PATH`, {
      hint: `Install ${program}, then run the command again.`,
      cause,
    });
  }
}

/** Runs a program to its end and collects its output. Ctrl-C ends it and throws. */
export async function capture(
  context: Context,
  command: CommandLine,
  { input, ...options }: SpawnOptions & { input?: string | Uint8Array },
): Promise<Captured> {
  const child = spawn(context, command, {
    ...options,
    stdin: input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
    signal: context.signal,
  });
  if (input !== undefined) {
    const writer = child.stdin.getWriter();
    // A child that stops reading says why in its exit code.
    writer.write(typeof input === "string" ? encode(input) : input)
      .then(() => writer.close()).catch(() => {});
  }
  const { code, stdout, stderr } = await child.output();
  if (code !== 0) context.signal.throwIfAborted();
  return {
    code,
    bytes: stdout,
    get stdout() {
      return decode(stdout);
    },
    get stderr() {
      return decode(stderr);
    },
  };
}

export interface LoggedOptions extends SpawnOptions {
  /** The file that both output streams are appended to. */
  log: string;
  timeoutMs: number;
}

/** The command with both of its output streams appended to a file. */
export function appendingTo(log: string, command: CommandLine): CommandLine {
  return ["/bin/sh", "-c", 'log=$1; shift; exec "$@" >>"$log" 2>&1', "wt", log, ...command];
}

const GRACE_MS = 2000;

/**
 * Runs a program in a process group of its own, which the time limit and Ctrl-C end as a whole.
 * It writes straight to the log, so a server that it leaves running holds none of our pipes.
 */
export async function runLogged(
  context: Context,
  command: CommandLine,
  { log, timeoutMs, ...options }: LoggedOptions,
): Promise<{ code: number; timedOut: boolean }> {
  using file = Deno.openSync(log, { read: true, write: true, create: true, mode: 0o600 });
  file.seekSync(0, Deno.SeekMode.End);
  const child = spawnDetached(context, appendingTo(log, command), options);
  const deadline = Date.now() + timeoutMs;
  let stopping: Promise<void> | undefined;
  const watch = setInterval(() => {
    reportNewOutput(context, file);
    if (context.signal.aborted || Date.now() > deadline) stopping ??= endProcessGroup(child.pid);
  }, 50);
  const { code } = await child.status;
  clearInterval(watch);
  await stopping;
  reportNewOutput(context, file);
  context.signal.throwIfAborted();
  return { code, timedOut: stopping !== undefined };
}

/** Starts a program in a new session, holding none of our streams. */
export function spawnDetached(
  context: Context,
  command: CommandLine,
  options: SpawnOptions,
): Deno.ChildProcess {
  const streams = { stdin: "null", stdout: "null", stderr: "null" } as const;
  return spawn(context, command, { ...options, ...streams, detached: true });
}

/** Asks a process group to end, and kills what is left after a moment. */
export async function endProcessGroup(leader: number): Promise<void> {
  const signal = (name: Deno.Signal): boolean =>
    unlessMissing(() => (Deno.kill(-leader, name), true)) ?? false;
  signal("SIGTERM");
  // SIGCONT tests for survivors, and wakes stopped ones so that they see the request.
  for (let waited = 0; waited < GRACE_MS && signal("SIGCONT"); waited += 20) await sleep(20);
  signal("SIGKILL");
}

function reportNewOutput(context: Context, file: Deno.FsFile): void {
  const buffer = new Uint8Array(65_536);
  for (let size; (size = file.readSync(buffer));) {
    context.report({ type: "output", bytes: buffer.slice(0, size) });
  }
}
