import { command } from "../../delivery/machine.ts";
import { readReceipt } from "../../delivery/records.ts";
import { failure, refusal } from "../../errors.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { findCheckout, locateWorktree } from "../../store/locate.ts";
import { refreshWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { sweepScratchFolders } from "../../system/scratch_folder.ts";
import type { Workspace } from "../../workspace.ts";

/** Runs `work` under a live worktree's lock, with its latest record. */
export function withTask<T>(
  ws: Workspace,
  target: Worktree,
  work: (ws: Workspace, worktree: Worktree) => Promise<T>,
): Promise<T> {
  return withLock(ws, worktreeLock(target), async (ws) => {
    await sweepScratchFolders();
    const worktree = refreshWorktree(ws, target);
    if (worktree.lifecycle === "active") return await work(ws, worktree);
    throw failure("retired", `${worktree.name} is retired`, {
      hint: `Bring it back with ${command("restore", worktree)}.`,
    });
  });
}

/** The named task. Without a name, the current one; outside any, the one that is previewed. */
export async function locateTask(ws: Workspace, query?: string): Promise<Worktree> {
  const holder = readReceipt(ws)?.worktree;
  if (holder) {
    const found = await findCheckout(ws, query);
    const unnamed = query === undefined && found?.kind !== "worktree";
    // A preview can be undone even when its worktree, or the record of it, is gone.
    if (unnamed || (found ? found.worktree?.id === holder.id : query === holder.name)) {
      return refreshWorktree(ws, holder);
    }
  }
  return await locateWorktree(ws, query);
}

/** Like `locateTask`, but without a name it is the previewed task wherever the user stands. */
export function locatePreviewed(ws: Workspace, query?: string): Promise<Worktree> {
  const name = query ?? readReceipt(ws)?.worktree.name;
  if (name !== undefined) return locateTask(ws, name);
  throw refusal("no_preview", "The primary holds no preview", {
    hint: "There is nothing to undo.",
  });
}

/** A live task, or a retired one, which `next` can bring back. */
export async function locateDelivered(ws: Workspace, query?: string): Promise<Worktree> {
  const worktree = (await findCheckout(ws, query))?.worktree;
  return worktree?.lifecycle === "retired" ? worktree : await locateWorktree(ws, query);
}
