import type { Head } from "../../git/heads.ts";
import { looksChanged, visibleHeads } from "../../history/glance.ts";
import { requestChore } from "../../journal/chores.ts";
import { withLock, withLockIfFree } from "../../journal/locks.ts";
import { branchesOf, getCursor, knownBranch } from "../../store/known_state.ts";
import { liveWorktrees } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";

/** Held while the spool is read or git is compared with the known state. */
const HISTORY_LOCK = "task:history";

/** With more branches than this, a comparison that nobody asked for runs in the background. */
const FEW_BRANCHES = 500;

/** Starts no git process unless something other than plain commits and checkouts has happened. */
export async function catchUpWithGit(ws: Workspace): Promise<void> {
  const heads = await visibleHeads(ws);
  await followStrays(ws, heads);
  if (!looksChanged(ws, heads)) return;
  await withLockIfFree(ws, HISTORY_LOCK, async (ws) => {
    const { takeInPlainReports } = await import("../../history/intake.ts");
    if (await takeInPlainReports(ws, heads)) return;
    if (hasFewBranches(ws)) await updateHistory(ws);
    else requestChore(ws, "history", "reconcile");
  });
}

/** Compares all of git with the known state, which finds what no hook reported. */
export async function updateHistory(ws: Workspace): Promise<void> {
  const { reconcile } = await import("../../history/intake.ts");
  const heads = await withLock(ws, HISTORY_LOCK, reconcile);
  // Only now is it known what became of a branch that its worktree had left.
  await followStrays(ws, heads, { onlyLeft: true });
}

/** Like `updateHistory`, but only where that is quick and needs no waiting. */
export async function updateHistoryIfCheap(ws: Workspace): Promise<void> {
  if (hasFewBranches(ws)) await withLockIfFree(ws, HISTORY_LOCK, updateHistory);
}

function hasFewBranches(ws: Workspace): boolean {
  return (getCursor(ws)?.branchCount ?? 0) <= FEW_BRANCHES;
}

async function followStrays(
  ws: Workspace,
  heads: readonly Head[],
  { onlyLeft = false } = {},
): Promise<void> {
  const strays = liveWorktrees(ws).flatMap((worktree) => {
    const head = heads.find(({ checkout }) => checkout === worktree.gitDirName);
    const { branch, lifecycle } = worktree;
    const stray = head && branch && head.branch !== branch && lifecycle === "active";
    return stray ? { worktree, head } : [];
  });
  const renamed = strays.flatMap(({ worktree }) =>
    knownBranch(ws, worktree.branch!) ? [] : branchesOf(ws, worktree.id)
  );
  if ((onlyLeft ? renamed : strays).length === 0) return;
  await (await import("../../history/follow_renames.ts")).followRenames(ws, strays, renamed);
}
