import type { GitConfig } from "./config.ts";
import { type Git, gitFailure } from "./git.ts";

/** Each is a commit or a tree. */
export interface MergeSides {
  base: string;
  ours: string;
  theirs: string;
}

export type Merge = { clean: true; tree: string } | { clean: false; conflicts: string[] };

/** Fixed, so that no user identity is needed and equal input gives equal objects. */
const NOBODY = Object.fromEntries(["AUTHOR", "COMMITTER"].flatMap((role) => [
  [`GIT_${role}_NAME`, "wt"],
  [`GIT_${role}_EMAIL`, "wt@localhost"],
  [`GIT_${role}_DATE`, "@1000000000 +0000"],
]));

/**
 * Applies the change from `base` to `theirs` onto `ours`, touching no index or checkout.
 * A failure throws, and is never reported as a conflict.
 */
export async function mergeTrees(
  git: Git,
  config: GitConfig,
  { base, ours, theirs }: MergeSides,
): Promise<Merge> {
  // Git 2.39 cannot be told the merge base, so it gets a history that implies it.
  const root = await wrapInCommit(git, base);
  const tips = await Promise.all([ours, theirs].map((side) => wrapInCommit(git, side, [root])));
  const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ...tips];
  const result = await git.with({ config: plainMerging(config) }).run(args, { allow: [1] });
  const [tree = "", ...conflicts] = result.stdout.split("\0").filter(Boolean);
  if (!/^[0-9a-f]{40,}$/.test(tree)) throw gitFailure(args, result);
  return result.code === 0 ? { clean: true, tree } : { clean: false, conflicts };
}

/** An unsigned commit by nobody, with the tree of `content`. For wt's own use, not for branches. */
export function wrapInCommit(
  git: Git,
  content: string,
  parents: readonly string[] = [],
): Promise<string> {
  return git.with({ env: NOBODY }).text([
    ...["commit-tree", "--no-gpg-sign", "-m", "wt"],
    ...parents.flatMap((parent) => ["-p", parent]),
    `${content}^{tree}`,
  ]);
}

/** A driver, git's own `union` included, can drop or double a change and still report success. */
function plainMerging(config: GitConfig): Record<string, string> {
  const drivers = [...config.keys()].filter((key) => /^merge\..+\.driver$/.test(key));
  return {
    ...Object.fromEntries([...drivers, "merge.union.driver"].map((key) => [key, "false"])),
    "merge.directoryRenames": "false",
    "merge.renames": "true",
    "merge.renormalize": "false",
  };
}
