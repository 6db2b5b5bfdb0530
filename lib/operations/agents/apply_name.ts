import { inform } from "../../context.ts";
import { describeError } from "../../errors.ts";
import { readGitConfig, remoteNames } from "../../git/config.ts";
import { currentBranch, readRefs } from "../../git/refs.ts";
import { hasPushedCommits, wasRenamed } from "../../git/rename.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { conversationsIn, updateConversation } from "../../store/conversations.ts";
import { getNaming, isSettled, type Naming, updateNaming } from "../../store/namings.ts";
import { gitIn, refreshWorktree, updateWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { takenBranchNames } from "../../worktrees/naming.ts";
import { firstFree, slugify } from "../../worktrees/slug.ts";
import { carryOutRename } from "./rename.ts";

/** Applies a kept suggestion once setup has succeeded. A failure is put on record, not thrown. */
export async function applySuggestion(ws: Workspace, target: Worktree): Promise<void> {
  const isDue = ({ lifecycle, setup }: Worktree) => lifecycle === "active" && setup === "done";
  // A setup that is still running holds the lock, and comes here itself when it is done.
  if (!isDue(refreshWorktree(ws, target))) return;
  await withLock(ws, worktreeLock(target), async (ws) => {
    const worktree = refreshWorktree(ws, target);
    const naming = getNaming(ws, worktree.id);
    if (!naming?.suggestion || isSettled(naming) || !isDue(worktree)) return;
    const { branch, title } = naming.suggestion;
    try {
      giveTitle(ws, worktree, title.trim());
      const wanted = naming.prefix + slugify(branch);
      await withLock(ws, "repository", (ws) => giveBranch(ws, worktree, naming, wanted));
    } catch (error) {
      ws.context.signal.throwIfAborted();
      updateNaming(ws, worktree.id, { status: "git_failed", reason: describeError(error) });
    }
  });
}

function giveTitle(ws: Workspace, worktree: Worktree, title: string): void {
  if (worktree.title !== null) return;
  const [first] = conversationsIn(ws, worktree);
  if (first?.title === null) updateConversation(ws, first, { title });
  updateWorktree(ws, worktree, { title });
}

async function giveBranch(
  ws: Workspace,
  worktree: Worktree,
  { branch: from }: Naming,
  wanted: string,
): Promise<void> {
  const [reason, isTaken] = await Promise.all([
    reasonToKeep(ws, worktree, from),
    takenBranchNames(ws, wanted),
  ]);
  if (reason) return updateNaming(ws, worktree.id, { status: "kept", reason });
  const to = firstFree(wanted, (name) => name !== from && isTaken(name));
  if (to === from) return updateNaming(ws, worktree.id, { status: "applied", reason: null });
  await carryOutRename(ws, worktree, { from, to, by: "naming" });
  inform(ws.context, `Renamed the branch ${from} to ${to}`);
}

/** What the user has done with the branch that makes its name theirs, if anything. */
async function reasonToKeep(
  ws: Workspace,
  worktree: Worktree,
  branch: string,
): Promise<string | undefined> {
  const git = gitIn(ws, worktree);
  const [current, config] = await Promise.all([currentBranch(git), readGitConfig(git)]);
  if (current !== branch || worktree.branch !== branch) return "it was switched or renamed";
  if (["remote", "merge", "pushremote"].some((key) => config.has(`branch.${branch}.${key}`))) {
    return "it has an upstream";
  }
  const twins = remoteNames(config).map((remote) => `refs/remotes/${remote}/${branch}`);
  const [renamed, pushed, published] = await Promise.all([
    wasRenamed(git, branch),
    hasPushedCommits(git, branch, worktree.baseOid),
    twins.length > 0 && readRefs(git, twins).then(({ size }) => size > 0),
  ]);
  if (renamed) return "it was renamed";
  return pushed || published ? "it is published" : undefined;
}
