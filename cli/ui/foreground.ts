import type { Context } from "../../lib/context.ts";
import { unlessMissing } from "../../lib/system/files.ts";
import { type CommandLine, spawn, type SpawnOptions } from "../../lib/system/process.ts";
import type { Terminal } from "./terminal.ts";

/** Runs a program on our own streams, and returns its exit code. */
export async function runInForeground(
  ui: Terminal,
  context: Context,
  command: CommandLine,
  options: SpawnOptions,
): Promise<number> {
  const streams = { stdin: "inherit", stdout: "inherit", stderr: "inherit" } as const;
  const child = spawn(context, command, { ...options, ...streams });
  using _signals = ui.divertSignals((signal) => {
    // A terminal has already sent Ctrl-C to the child, which decides what it means.
    if (signal !== "SIGINT" || !ui.interactive) unlessMissing(() => Deno.kill(child.pid, signal));
  });
  return (await child.status).code;
}
