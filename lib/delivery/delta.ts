import { refusal } from "../errors.ts";
import { isAncestor } from "../git/commits.ts";
import { type Change, diffTrees, treeWithout } from "../git/entries.ts";
import { type Head, sharedAncestors } from "../git/head.ts";
import { wrapInCommit } from "../git/merge.ts";
import { resolveCommits } from "../git/objects.ts";
import { shortOid } from "../git/refs.ts";
import { type Snapshot, snapshotCheckout } from "../git/snapshot.ts";
import { readLocalFiles } from "../store/local_files.ts";
import { gitIn } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { selfAndParents } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { settledHead, siteAt } from "./checkout.ts";
import { conflictsWithCommits, refuse } from "./codes.ts";
import type { Concern } from "./concerns.ts";
import { merge } from "./merging.ts";
import { findSurprises } from "./surprises.ts";

/** Everything that a task changed: the step from the commit `base` to `tree`. */
export interface Delta {
  base: string;
  tree: string;
}

export interface TaskContent extends Delta, Snapshot {
  changes: Change[];
  /** The worktree's HEAD. */
  head: string;
  /** Files that wt copied or linked in, and the task staged or committed. They are left out. */
  localFiles: string[];
}

export interface SettledContent extends TaskContent {
  surprises: Concern[];
}

/** The delta as it is now, uncommitted work included. */
export async function readDelta(ws: Workspace, worktree: Worktree): Promise<TaskContent> {
  const git = gitIn(ws, worktree);
  const { copied, linked } = readLocalFiles(ws, worktree);
  const local = new Set([...copied.map(({ path }) => path), ...linked]);
  const [snapshot, start] = await Promise.all([
    snapshotCheckout(git, { exclude: [...local] }),
    findBase(ws, worktree),
  ]);
  // The task may have staged or committed a file that wt copied in.
  const { leaked = [], changes = [] } = Object.groupBy(
    await diffTrees(git, start.base, snapshot.tree),
    ({ path, from }) =>
      !from && selfAndParents(path).some((part) => local.has(part)) ? "leaked" : "changes",
  );
  const paths = leaked.map(({ path }) => path);
  const tree = paths.length > 0 ? await treeWithout(git, snapshot.tree, paths) : snapshot.tree;
  return { ...snapshot, ...start, tree, changes, localFiles: paths };
}

/** Like `readDelta`, for content that is about to be kept: half-merged files are refused. */
export async function readSettledDelta(ws: Workspace, worktree: Worktree): Promise<SettledContent> {
  const [content] = await Promise.all([
    readDelta(ws, worktree),
    settledHead(ws, siteAt(ws, worktree.path)),
  ]);
  if (content.unmerged.length > 0) {
    throw refuse({
      code: "conflict",
      message: `${worktree.name} has unresolved conflicts`,
      hint: "Resolve them in the worktree, and `git add` the files.",
      paths: content.unmerged,
    });
  }
  return { ...content, surprises: await findSurprises(ws, worktree, content) };
}

/**
 * The newest history that the task shares with where it started, its base branch or the primary.
 * What it merged or was rebased onto from those is thus not its own work.
 */
async function findBase(ws: Workspace, worktree: Worktree) {
  const { baseOid, baseRef, gitDirName, name } = worktree;
  const lines = [baseOid, ...baseRef ? [baseRef] : [], ...ws.repository.primary ? ["HEAD"] : []];
  const [head, ...tips] = await resolveCommits(ws.git, [`worktrees/${gitDirName}/HEAD`, ...lines]);
  const others = tips.filter((oid) => oid !== undefined);
  if (head && others.includes(head)) return { base: head, head };
  const [first, ...more] = head && others.length > 0
    ? await sharedAncestors(ws.git, head, others)
    : [];
  if (!head || !first) {
    throw refusal("no_base", `${name} shares no history with its base`, {
      hint: "Put it back on its branch. In a shallow clone, run `git fetch --unshallow`.",
    });
  }
  let base = first;
  for (const other of more) base = await combineBases(ws, name, base, other);
  return { base, head };
}

/** For a task that merged two lines which have not met, such as main and origin/main. */
async function combineBases(ws: Workspace, name: string, ours: string, theirs: string) {
  const [base] = await sharedAncestors(ws.git, ours, [theirs]);
  const merged = base === undefined ? undefined : await merge(ws, { base, ours, theirs });
  if (merged?.clean) return await wrapInCommit(ws.git, merged.tree, [ours, theirs]);
  throw refuse({
    code: "conflict",
    message: `${name} merged ${shortOid(ours)} and ${shortOid(theirs)}, which conflict`,
    hint: "Merge those two in the primary, then merge the primary's branch into the worktree.",
    paths: merged?.conflicts,
  });
}

/** A delta on top of a checkout's HEAD. */
export interface Landing {
  head: Head;
  tree: string;
  changes: Change[];
}

/** Refuses a delta that conflicts with the commits made since its base. */
export async function landOn(
  ws: Workspace,
  task: { name: string },
  { base, tree }: Delta,
  head: Head,
): Promise<Landing> {
  const merged = base === head.commit
    ? { clean: true, tree } as const
    : await merge(ws, { base, ours: head.commit, theirs: tree });
  if (!merged.clean) {
    const conflict = conflictsWithCommits(task, head.branch ?? "HEAD", merged.conflicts);
    const behind = await isAncestor(ws.git, head.commit, base);
    const hint = "The primary is behind the task's base. Bring it up to date with `git pull`.";
    throw refuse(behind ? { ...conflict, hint } : conflict);
  }
  return { head, tree: merged.tree, changes: await diffTrees(ws.git, head.tree, merged.tree) };
}
