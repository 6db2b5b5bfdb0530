import type { Provisioned } from "../../lib/operations/provision.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { stateOf } from "../../lib/worktrees/state.ts";
import type { Invocation } from "../command.ts";
import { moveShellTo } from "./shell_directory.ts";

/** The JSON form of a worktree that a command has just made ready. */
export function worktreeJson(ws: Workspace, worktree: Worktree): Record<string, unknown> {
  const { id, name, branch, path, task, title, setup, foreign, ports } = worktree;
  const checkout = { path, branch, head: null, locked: null, prunable: false };
  const state = stateOf(ws, { kind: "worktree", name, path, branch, checkout, worktree });
  return { id, name, branch, root: path, state, task, title, setup, foreign, ports };
}

/** The result of `new`, `restore` and their kin: one path, which the user's shell moves to. */
export function printProvisioned(
  invocation: Invocation,
  ws: Workspace,
  { worktree, ...result }: Provisioned,
): void {
  const { ui } = invocation;
  ui.result({ ...worktreeJson(ws, worktree), ...result }, () => ui.printPath(result.path));
  moveShellTo(invocation, result.path);
}
