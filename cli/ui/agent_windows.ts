import { closeWindow, openWindows } from "../../lib/operations/agents/windows.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { confirm } from "./prompts.ts";

/** Call before checking worktrees for removal: an agent that runs in one would block it. */
export async function offerToCloseWindows(
  { ui, flags }: Invocation<{ yes?: boolean }>,
  ws: Workspace,
  worktrees: readonly Worktree[],
): Promise<void> {
  const windows = worktrees.flatMap((worktree) =>
    openWindows(ws, worktree).map((run) => ({ run, name: worktree.name }))
  );
  if (windows.length === 0) return;
  const [them, these] = windows.length === 1
    ? ["it", "A tmux window that wt opened is"]
    : ["them", "Tmux windows that wt opened are"];
  ui.tell(`${these} still there:`);
  for (const { run, name } of windows) {
    ui.tell(`  ${name}: ${run.agent} ${run.exitCode === null ? "is running" : "has exited"}`);
  }
  if (!ui.interactive || flags.yes) {
    return ui.tell(`In a terminal and without --yes, this command offers to close ${them}.`);
  }
  if (!await confirm(ui, `Close ${them}?`)) return;
  await Promise.all(windows.map(({ run }) => closeWindow(ws, run)));
}
