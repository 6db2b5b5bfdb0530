import {
  commitsTouching,
  differingPaths,
  mergeBase,
  neverCommittedOn,
  ownCommits,
  patchIds,
  treeOf,
} from "../git/branch_history.ts";
import { isAncestor } from "../git/commits.ts";
import { mergeTrees } from "../git/merge.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";

/** `empty`: the target holds the commit, but the task never made one. */
export type Landing = "landed" | "empty" | "unlanded" | "unknown";

/** Beyond these the answer is "unknown", which keeps the branch. */
const MOST_BRANCH_COMMITS = 250;
const MOST_TARGET_COMMITS = 50;
const MOST_PATCHES = 2000;

/** Whether exactly `tip` has landed in `target`, by ancestry, squash or rebase. */
export async function proveLanded(
  ws: Workspace,
  tip: string,
  target: string,
): Promise<Exclude<Landing, "empty"> | "ancestor"> {
  const { git } = ws;
  const base = await mergeBase(git, tip, target);
  if (base === tip) return "ancestor";
  if (!base) return "unknown";
  const paths = await differingPaths(git, base, tip);
  // Most branches are settled here, without a merge: the target never touched their first file.
  const probe = { since: tip, paths: paths.slice(0, 1), limit: 1, firstParent: true };
  if (paths.length === 0 || (await commitsTouching(git, target, probe)).length === 0) {
    return "unlanded";
  }
  const own = await ownCommits(git, tip, target);
  if (own.length > MOST_BRANCH_COMMITS) return "unknown";

  // Each commit is a starting point, or later work that undoes earlier work would go unseen.
  const starts = [base, ...own.slice(1).map(({ oid }) => oid)];
  const conflicts = await replay(ws, starts, tip, target);
  if (!Array.isArray(conflicts)) return conflicts;
  const search = { since: tip, paths: conflicts, limit: MOST_TARGET_COMMITS, firstParent: true };
  for (const earlier of await commitsTouching(git, target, search)) {
    const verdict = earlier === target ? [] : await replay(ws, starts, tip, earlier);
    if (!Array.isArray(verdict)) return verdict;
  }
  if (own.some(({ parents }) => parents.length > 1)) return "unknown";
  const candidates = await commitsTouching(git, target, { since: tip, paths, limit: MOST_PATCHES });
  const [wanted, offered] = await Promise.all([
    patchIds(git, own.map(({ oid }) => oid)),
    patchIds(git, candidates),
  ]);
  // In order and once each, so that a change made, undone and made again needs all three.
  const missing = offered.reduce((left, id) => left[0] === id ? left.slice(1) : left, wanted);
  return wanted.length > 0 && missing.length === 0 ? "landed" : "unknown";
}

/** A verdict, or the paths whose conflicts prevent one. */
async function replay(
  { git, repository }: Workspace,
  starts: string[],
  tip: string,
  target: string,
): Promise<"landed" | "unlanded" | string[]> {
  const tree = await treeOf(git, target);
  let conflicts: string[] | undefined;
  for (const base of starts) {
    const merge = await mergeTrees(git, repository.config, { base, ours: target, theirs: tip });
    if (merge.clean && merge.tree !== tree) return "unlanded";
    if (!merge.clean) conflicts = [...new Set([...conflicts ?? [], ...merge.conflicts])];
  }
  return conflicts ?? "landed";
}

/** Like `proveLanded`, and tells a merged task from one that has no commits of its own. */
export async function landingOf(
  ws: Workspace,
  { baseOid, createdBranch }: Worktree,
  { tip, branch }: { tip: string; branch: string | null },
  target: string,
): Promise<Landing> {
  const proof = await proveLanded(ws, tip, target);
  if (proof !== "ancestor") return proof;
  if (tip === baseOid || await isAncestor(ws.git, tip, baseOid)) return "empty";
  return createdBranch && branch && await neverCommittedOn(ws.git, branch) ? "empty" : "landed";
}
