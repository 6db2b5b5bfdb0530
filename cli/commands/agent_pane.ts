import { currentPane, onPane } from "../../lib/agents/tmux.ts";
import { paneState, typeWhenQuiet } from "../../lib/agents/typing.ts";
import type { Context } from "../../lib/context.ts";
import { toWtError, usageError } from "../../lib/errors.ts";
import { type AgentJob, superviseRun } from "../../lib/operations/agents/runs.ts";
import type { Handover } from "../../lib/operations/agents/windows.ts";
import { openWorkspace } from "../../lib/operations/open_workspace.ts";
import type { Pane } from "../../lib/store/agent_runs.ts";
import { readJson, removeFile } from "../../lib/system/files.ts";
import { defineCommand } from "../command.ts";
import { runInForeground } from "../ui/foreground.ts";
import type { Terminal } from "../ui/terminal.ts";

/** The variables that describe the terminal, which here is the pane and not the caller's. */
const OF_THE_PANE = /^(TMUX|TMUX_PANE|TERM|TERM_PROGRAM|TERM_PROGRAM_VERSION|COLUMNS|LINES)$/;

export default defineCommand({
  examples: [["wt agent-pane <file>", "What wt runs in the tmux panes that it opens"]],
  args: [{ name: "file", brief: "The job, as another wt wrote it", required: true }],
  async run({ args: [file], context, ui }) {
    const [handover, pane] = [readJson<Handover>(file!), currentPane(context)];
    if (!handover || !pane) throw usageError("Only wt itself runs this command");
    const { job, commonDir, databasePath, screenFile } = handover;
    const env = Object.fromEntries([
      ...Object.entries(handover.env).filter(([name]) => !OF_THE_PANE.test(name)),
      ...Object.entries(context.env).filter(([name]) => OF_THE_PANE.test(name)),
    ]);
    const asCaller = { ...context, env, databasePath, cwd: commonDir };
    using ws = await openWorkspace(asCaller, { upkeep: false });
    return await superviseRun(ws, job, { pane }, async (end) => {
      removeFile(file!);
      const code = end(await runAndType(ui, asCaller, pane, job));
      if (screenFile) {
        Deno.writeTextFileSync(screenFile, await onPane(asCaller, pane, ["capture-pane", "-pJ"]));
      } else {
        await holdWindowOpen(ui, `${job.agent} exited with ${code}.`);
      }
      return code;
    });
  },
});

async function runAndType(ui: Terminal, context: Context, pane: Pane, job: AgentJob) {
  const exited = new AbortController();
  try {
    if (job.typed) {
      const before = await paneState(context, pane);
      typeWhenQuiet({ ...context, signal: exited.signal }, pane, job.typed, before)
        .catch((error) => exited.signal.aborted || ui.tell(toWtError(error).message));
    }
    return await runInForeground(ui, context, job.command, job.options);
  } catch (error) {
    ui.tell(toWtError(error).message);
    return 127;
  } finally {
    exited.abort();
  }
}

/** Keeps the agent's last words on the screen. A closed window has no terminal any more. */
async function holdWindowOpen(ui: Terminal, outcome: string): Promise<void> {
  if (!ui.interactive) return;
  ui.tell({ text: `${outcome} Press Enter to close this window.`, style: "dim" });
  const closed = new Promise((resolve) => ui.signal.addEventListener("abort", resolve));
  await Promise.race([Deno.stdin.read(new Uint8Array(1)), closed]);
}
