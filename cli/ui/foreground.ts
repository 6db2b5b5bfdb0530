import type { Context } from "../../lib/context.ts";
import { startEarly } from "../../lib/system/concurrency.ts";
import { unlessMissing } from "../../lib/system/files.ts";
import { type CommandLine, spawn, type SpawnOptions } from "../../lib/system/process.ts";
import type { Terminal } from "./terminal.ts";

/** Runs a program on our own streams, or with `input` as its stdin. Returns its exit code. */
export async function runInForeground(
  ui: Terminal,
  context: Context,
  command: CommandLine,
  { input, ...options }: SpawnOptions & { input?: string },
): Promise<number> {
  const stdin = input === undefined ? "inherit" : "piped";
  const child = spawn(context, command, {
    ...options,
    stdin,
    stdout: "inherit",
    stderr: "inherit",
  });
  if (input !== undefined) startEarly(new Blob([input]).stream().pipeTo(child.stdin));
  using _signals = ui.divertSignals((signal) => {
    // A terminal has already sent Ctrl-C to the child, which decides what it means.
    if (signal === "SIGINT" && (Deno.stdin.isTerminal() || Deno.stderr.isTerminal())) return;
    unlessMissing(() => Deno.kill(child.pid, signal));
  });
  return (await child.status).code;
}
