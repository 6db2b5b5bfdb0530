import { withLock, worktreeLock } from "../../journal/locks.ts";
import type { Located } from "../../store/locate.ts";
import { updateWorktree } from "../../store/ownership.ts";
import { exists } from "../../system/files.ts";
import { newId } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { removeWorktree } from "../retire.ts";
import { adoptCheckout } from "../retirement/adopt.ts";

/** Retires a checkout whose folder is gone, which keeps its commits and what it had staged. */
export async function retireMissing(ws: Workspace, located: Located): Promise<void> {
  const worktree = located.worktree ?? await adoptCheckout(ws, located);
  await withLock(ws, worktreeLock(worktree), async (ws) => {
    const { path } = worktree;
    // Whatever is at the path now is not ours, so the removal is aimed at a path with nothing.
    const absent = exists(path) ? `${path}.${newId()}` : path;
    try {
      const options = { mode: "discard", deleteBranch: false, operation: "doctor" } as const;
      await removeWorktree(ws, updateWorktree(ws, worktree, { path: absent }), options);
    } finally {
      updateWorktree(ws, worktree, { path });
    }
  });
}
