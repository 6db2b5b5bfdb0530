import type { Git } from "./git.ts";

/** Git's settings by key, with section and name in lower case. The last value wins. */
export type GitConfig = ReadonlyMap<string, string>;

export async function readGitConfig(git: Git): Promise<GitConfig> {
  const entries = await git.fields(["config", "--list", "-z"]);
  return new Map(entries.map((entry) => {
    const end = entry.indexOf("\n");
    return end < 0 ? [entry, "true"] : [entry.slice(0, end), entry.slice(end + 1)];
  }));
}

export function isEnabled(config: GitConfig, key: string): boolean {
  return /^(true|yes|on|1)$/i.test(config.get(key) ?? "");
}

export function remoteNames(config: GitConfig): string[] {
  return [...config.keys()].flatMap((key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
}

/** Drops a branch's settings, if it has any. Needs the repository lock. */
export async function removeBranchSettings(git: Git, branch: string): Promise<void> {
  await git.run(["config", "--local", "--remove-section", `branch.${branch}`], { allow: [128] });
}

/** Makes a branch track `remoteBranch` of `remote`. Needs the repository lock. */
export async function setUpstream(
  git: Git,
  branch: string,
  upstream: { remote: string; branch: string },
): Promise<void> {
  await git.run(["config", `branch.${branch}.remote`, upstream.remote]);
  await git.run(["config", `branch.${branch}.merge`, `refs/heads/${upstream.branch}`]);
}
