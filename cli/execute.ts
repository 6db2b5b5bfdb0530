import { resolve } from "node:path";
import type { Command, FlagValues, GLOBAL_FLAGS } from "./command.ts";
import { parseCommandLine } from "./parser.ts";
import { processContext } from "./process_context.ts";
import type { Terminal } from "./ui/terminal.ts";

/** Parses a command's words, and runs it. */
export async function execute(
  ui: Terminal,
  name: string,
  command: Command,
  words: string[],
): Promise<number | void> {
  const parsed = await parseCommandLine(name, command, words);
  const { directory, database, baseDir } = parsed.flags as FlagValues<typeof GLOBAL_FLAGS>;
  const context = processContext(Deno.mainModule, {
    cwd: directory,
    database,
    baseDir,
    signal: ui.listenForInterrupts(),
    report: (progress) => ui.report(progress),
  });
  using opened = new DisposableStack();
  return await command.run({
    ...parsed,
    context,
    ui,
    async open(options) {
      const { openWorkspace } = await import("../lib/operations/open_workspace.ts");
      const cwd = resolve(context.cwd, options?.folder ?? ".");
      return opened.use(await openWorkspace({ ...context, cwd }, options));
    },
  });
}
