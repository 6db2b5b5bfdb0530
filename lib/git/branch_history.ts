import type { Git } from "./git.ts";

export async function mergeBase(git: Git, a: string, b: string): Promise<string | undefined> {
  return await git.text(["merge-base", a, b], { allow: [1] }) || undefined;
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(["rev-parse", "--verify", `${commit}^{tree}`]);
}

/** The paths that differ between two trees or commits. */
export function differingPaths(git: Git, from: string, to: string): Promise<string[]> {
  const options = ["-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none"];
  return git.fields(["diff-tree", ...options, from, to, "--"]);
}

/** The commits of `tip` that `target` lacks, newest first. */
export async function ownCommits(
  git: Git,
  tip: string,
  target: string,
): Promise<{ oid: string; parents: string[] }[]> {
  const lines = await git.lines(["rev-list", "--topo-order", "--parents", tip, `^${target}`, "--"]);
  return lines.map((line) => line.split(" ")).map(([oid, ...parents]) => ({ oid: oid!, parents }));
}

export interface CommitSearch {
  /** Only commits that this one lacks. */
  since: string;
  paths: readonly string[];
  limit: number;
  firstParent?: boolean;
}

/** The commits of `target` that touch any of some paths, newest first. */
export function commitsTouching(
  git: Git,
  target: string,
  { since, paths, limit, firstParent }: CommitSearch,
): Promise<string[]> {
  const walk = firstParent ? ["--first-parent"] : ["--full-history", "--no-merges"];
  const pathspecs = paths.slice(0, 200).map((path) => `:(top,literal)${path}`);
  return git.lines(["rev-list", `-${limit}`, ...walk, target, `^${since}`, "--", ...pathspecs]);
}

/** Patch ids that keep white space, in the order of the commits. An empty commit has none. */
export async function patchIds(git: Git, commits: readonly string[]): Promise<string[]> {
  const options = ["-p", "--binary", "--no-renames", "--no-ext-diff", "--no-textconv"];
  const { bytes } = await git.run(["diff-tree", "--stdin", ...options], {
    input: commits.map((oid) => `${oid}\n`).join(""),
  });
  const lines = await git.lines(["patch-id", "--verbatim"], { input: bytes });
  return lines.map((line) => line.split(" ")[0]!);
}

/** Whether the branch's reflog shows that it was only ever moved to other people's commits. */
export async function neverCommittedOn(git: Git, branch: string): Promise<boolean> {
  const args = ["log", "-g", "--no-show-signature", "--format=%gs", `refs/heads/${branch}`, "--"];
  const reasons = await git.lines(args);
  const moves = /^(branch|reset|rebase|pull --rebase)\b|: Fast-forward$/i;
  return reasons.length > 0 && reasons.every((reason) => moves.test(reason));
}

/** The commit that a branch was made at, as far back as its reflog goes. */
export async function firstLoggedCommit(git: Git, branch: string): Promise<string | undefined> {
  return (await git.lines(["rev-list", "--walk-reflogs", `refs/heads/${branch}`, "--"])).at(-1);
}
