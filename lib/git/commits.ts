import type { Git } from "./git.ts";

export interface CommitSummary {
  oid: string;
  committedAt: number;
  /** The author's time and address, which a rebase or an amend keeps. */
  authorship: string;
}

/** The commits that `rev-list` selects with these revisions, newest first. */
export async function listCommits(
  git: Git,
  revisions: readonly string[],
  limit: number,
): Promise<CommitSummary[]> {
  const format = ["--no-commit-header", "--format=%H %ct %at %ae", `--max-count=${limit}`];
  return (await git.lines(["rev-list", ...format, ...revisions, "--"])).map((line) => {
    const [oid, seconds, ...author] = line.split(" ");
    return { oid: oid!, committedAt: Number(seconds) * 1000, authorship: author.join(" ") };
  });
}

export function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  return git.succeeds(["merge-base", "--is-ancestor", ancestor, descendant]);
}

/** Whether two commits differ in any file that matches these git globs. */
export async function differIn(git: Git, a: string, b: string, globs: string[]): Promise<boolean> {
  const paths = globs.map((glob) => `:(top,glob)${glob}`);
  return a !== b && !await git.succeeds(["diff-tree", "-r", "--quiet", a, b, "--", ...paths]);
}

export async function hasFolder(git: Git, commit: string, folder: string): Promise<boolean> {
  const entry = await git.text([
    "ls-tree",
    "-d",
    "--full-tree",
    commit,
    "--",
    `:(literal)${folder}`,
  ]);
  return entry !== "";
}

/** A regular file's content in a commit; `undefined` if it is not there. */
export async function readCommittedFile(
  git: Git,
  commit: string,
  path: string,
): Promise<Uint8Array | undefined> {
  const entry = await git.text(["ls-tree", "--full-tree", commit, "--", `:(literal)${path}`]);
  const oid = /^100\d+ blob (\w+)/.exec(entry)?.[1];
  return oid ? (await git.run(["cat-file", "blob", oid])).bytes : undefined;
}
