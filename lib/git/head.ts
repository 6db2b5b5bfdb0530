import type { Git } from "./git.ts";

export interface Head {
  commit: string;
  tree: string;
  /** `null` when HEAD is detached. */
  branch: string | null;
}

/** What a checkout is on; `undefined` before its first commit. */
export async function readHead(git: Git): Promise<Head | undefined> {
  const args = ["rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD", "--"];
  const result = await git.run(args, { allow: [128] });
  if (result.code !== 0) {
    // Only a missing commit is an answer. This throws for any other fault.
    if (!await git.succeeds(["rev-parse", "--quiet", "--verify", "HEAD"])) return;
  }
  const [commit, tree, ref] = result.code ? await git.lines(args) : result.stdout.split("\n");
  return { commit: commit!, tree: tree!, branch: /^refs\/heads\/(.+)/.exec(ref!)?.[1] ?? null };
}

/** The newest commits that `tip` shares with any of `others`. None of them contains another. */
export function sharedAncestors(git: Git, tip: string, others: string[]): Promise<string[]> {
  return git.lines(["merge-base", "--all", tip, ...others], { allow: [1] });
}

/** The newest commit of `tip` that `ref` has ever been at, as far as its reflog knows. */
export async function forkPoint(git: Git, ref: string, tip: string): Promise<string | undefined> {
  return await git.text(["merge-base", "--fork-point", ref, tip], { allow: [1] }) || undefined;
}

/** Points refs of wt's own at commits, whatever they held. `null` deletes one. */
export async function setRefs(git: Git, refs: Record<string, string | null>): Promise<void> {
  const input = Object.entries(refs)
    .map(([ref, oid]) => oid ? `update ${ref} ${oid}\n` : `delete ${ref}\n`).join("");
  if (input) await git.withoutHooks().run(["update-ref", "--stdin"], { input });
}
