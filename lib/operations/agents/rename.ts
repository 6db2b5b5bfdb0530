import { failure, refusal } from "../../errors.ts";
import { attachHead } from "../../git/checkouts.ts";
import { changeRefs, currentBranch, readRefs, resolveCommit } from "../../git/refs.ts";
import { moveBranch } from "../../git/rename.ts";
import { beginIntent, carryOut, type Resumer } from "../../journal/intents.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { recordOperation } from "../../store/events.ts";
import { locateWorktree } from "../../store/locate.ts";
import { updateNaming } from "../../store/namings.ts";
import { gitIn, isInPlace, refreshWorktree, updateWorktree } from "../../store/ownership.ts";
import { getWorktree, liveWorktrees, type Worktree } from "../../store/worktrees.ts";
import { uninterruptible, type Workspace } from "../../workspace.ts";
import { requireValidBranchName, takenBranchNames } from "../../worktrees/naming.ts";

interface Rename {
  from: string;
  to: string;
  by: "user" | "naming";
}

/** Gives a worktree's branch exactly this name. Its folder and its name stay. */
export async function renameBranch(
  ws: Workspace,
  query: string | undefined,
  to: string,
): Promise<Worktree> {
  await requireValidBranchName(ws, to);
  const target = await locateWorktree(ws, query);
  return await withLock(ws, worktreeLock(target), (ws) =>
    withLock(ws, "repository", async (ws) => {
      const worktree = refreshWorktree(ws, target);
      const from = await currentBranch(gitIn(ws, worktree));
      if (!from || from !== worktree.branch) {
        throw refusal("branch_switched", `${worktree.name} is not on its own branch`, {
          hint: "Switch back to it first, or rename any branch with `git branch -m`.",
        });
      }
      if (from === to) {
        keepUsersName(ws, worktree);
        return worktree;
      }
      // A branch may go back to a name that the remote still has.
      const free = !(await takenBranchNames(ws, to))(to) ||
        ws.repository.config.get(`branch.${from}.merge`) === `refs/heads/${to}`;
      if (free) return await carryOutRename(ws, worktree, { from, to, by: "user" });
      throw failure("branch_exists", `The branch name ${to} is taken, here or on a remote`, {
        hint: "Choose another name.",
      });
    }));
}

/** Needs the worktree's lock and the repository's. */
export async function carryOutRename(
  interruptible: Workspace,
  worktree: Worktree,
  rename: Rename,
): Promise<Worktree> {
  const ws = uninterruptible(interruptible);
  const tip = await resolveCommit(ws.git, `refs/heads/${rename.from}`);
  if (!tip) throw failure("not_found", `There is no branch ${rename.from} to rename`);
  const intent = beginIntent(ws, "rename", worktree.id, { ...rename, tip });
  return await carryOut(ws, intent, resumeRename, async () => {
    await moveBranch(gitIn(ws, worktree), rename.from, rename.to);
    return recordRename(ws, worktree, rename);
  });
}

/** Git deletes the old branch, writes the new one, and moves HEAD. It may have stopped anywhere. */
export const resumeRename: Resumer<Rename & { tip: string }> = async (ws, { worktreeId, data }) => {
  const worktree = getWorktree(ws.store, worktreeId);
  const [from, to] = [`refs/heads/${data.from}`, `refs/heads/${data.to}`];
  const refs = await readRefs(ws.git, [from, to]);
  if (!worktree || refs.has(from)) return;
  const git = gitIn(ws, worktree);
  const headIsLeftBehind = isInPlace(ws, worktree) && await currentBranch(git) === data.from;
  if (refs.has(to)) {
    if (headIsLeftBehind) await attachHead(git, data.to);
    recordRename(ws, worktree, data);
  } else if (headIsLeftBehind) {
    await changeRefs(ws.git, [{ ref: from, from: null, to: data.tip }], "wt: undo rename");
  }
};

function recordRename(ws: Workspace, worktree: Worktree, { from, to, by }: Rename): Worktree {
  return ws.store.transaction(() => {
    for (const stacked of liveWorktrees(ws)) {
      if (stacked.baseRef !== `refs/heads/${from}`) continue;
      updateWorktree(ws, stacked, { baseRef: `refs/heads/${to}` });
    }
    if (by === "user") keepUsersName(ws, worktree);
    else updateNaming(ws, worktree.id, { status: "applied", reason: null });
    const renamed = updateWorktree(ws, worktree, { branch: to });
    if (worktree.branch !== to) recordOperation(ws, "rename", renamed, { detail: { from, by } });
    return renamed;
  });
}

function keepUsersName(ws: Workspace, worktree: Worktree): void {
  updateNaming(ws, worktree.id, { status: "kept", reason: "you named it" });
}
