import { startEarly } from "../system/concurrency.ts";
import type { Git } from "./git.ts";

export interface Divergence {
  ahead: number;
  behind: number;
}

/**
 * Says, for any of `tips`, how many commits it has that `base` lacks, and the reverse. One git call
 * serves them all, and one more each place where they left the base.
 */
export function divergenceFrom(
  git: Git,
  base: string,
  tips: readonly string[],
): (tip: string) => Promise<Divergence> {
  const reading = startEarly(parentsOutside(git, base, tips.filter((tip) => tip !== base)));
  const missed = new Map<string, Promise<number>>();
  return async (tip) => {
    const parents = await reading;
    const reached = new Set([tip]);
    for (const commit of reached) parents.get(commit)?.forEach((parent) => reached.add(parent));
    const shared = [...reached].filter((commit) => !parents.has(commit)).sort();
    const key = shared.join();
    if (!missed.has(key)) missed.set(key, countOutside(git, base, shared));
    return { ahead: reached.size - shared.length, behind: await missed.get(key)! };
  };
}

/** The parents of each commit that one of `tips` has and `base` lacks. */
async function parentsOutside(git: Git, base: string, tips: string[]) {
  const args = ["rev-list", "--parents", "--ignore-missing", "--stdin"];
  const input = `${[...tips, `^${base}`].join("\n")}\n`;
  const lines = tips.length > 0 ? await git.lines(args, { input }) : [];
  return new Map(lines.map((line) => line.split(" ")).map(([oid, ...parents]) => [oid!, parents]));
}

async function countOutside(git: Git, tip: string, others: string[]): Promise<number> {
  if (others.includes(tip)) return 0;
  return Number(await git.text(["rev-list", "--count", tip, "--not", ...others, "--"]));
}
