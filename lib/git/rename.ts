import type { Git } from "./git.ts";

/** Renames a branch with its reflog and settings, in every checkout. Needs the repository lock. */
export async function moveBranch(git: Git, from: string, to: string): Promise<void> {
  await git.run(["branch", "--move", "--", from, to]);
}

/** Whether a branch's reflog tells of a rename. */
export async function wasRenamed(git: Git, branch: string): Promise<boolean> {
  const args = ["log", "-g", "--no-show-signature", "--format=%gs", `refs/heads/${branch}`, "--"];
  return (await git.lines(args)).some((reason) => /^Branch: renamed /i.test(reason));
}

/** Whether a remote is known to have any of the commits that a branch added to `base`. */
export async function hasPushedCommits(git: Git, branch: string, base: string): Promise<boolean> {
  const count = (...excluded: string[]) =>
    git.text(["rev-list", "--count", `refs/heads/${branch}`, "--not", base, ...excluded, "--"]);
  const [own, unpushed] = await Promise.all([count(), count("--remotes")]);
  return own !== unpushed;
}
