import type { Git } from "./git.ts";

export interface StatusEntry {
  /** Porcelain's two letters: `??` is untracked and `!!` ignored. */
  code: string;
  /** A folder that git did not enter ends in a slash. */
  path: string;
}

/** What differs in a checkout, whatever the user's `status.*` settings hide. */
export async function readStatus(
  git: Git,
  { ignored = false }: { ignored?: boolean } = {},
): Promise<StatusEntry[]> {
  const args = ["status", "--porcelain", "-z", "-unormal", "--no-renames"];
  const extra = ["--ignore-submodules=none", ...ignored ? ["--ignored=matching"] : []];
  const entries = await git.fields([...args, ...extra]);
  return entries.map((entry) => ({ code: entry.slice(0, 2), path: entry.slice(3) }));
}
