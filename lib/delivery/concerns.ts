import { remoteNames } from "../git/config.ts";
import { readRefs, shortOid, shortRef } from "../git/refs.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";

/** Something unusual about a delivery, which a person should agree to. */
export interface Concern {
  code: "other_branch" | "published";
  message: string;
}

/** Whether a local branch is the task's base, or has the name of its remote base. */
export function isBaseBranch({ repository }: Workspace, { baseRef }: Worktree, branch: string) {
  return ["heads", ...remoteNames(repository.config).map((remote) => `remotes/${remote}`)]
    .some((at) => baseRef === `refs/${at}/${branch}`);
}

/** The remote branch that a task's branch was pushed to, if any. */
export async function publishedAs(ws: Workspace, { branch, baseRef }: Worktree) {
  if (!branch) return;
  const { config } = ws.repository;
  const [remote, merge] = ["remote", "merge"].map((key) => config.get(`branch.${branch}.${key}`));
  const candidates = [
    ...remoteNames(config).map((remote) => `refs/remotes/${remote}/${branch}`),
    ...merge ? [`refs/remotes/${remote}/${shortRef(merge)}`] : [],
  ].filter((ref) => ref !== baseRef);
  if (candidates.length === 0) return;
  const refs = await readRefs(ws.git, candidates);
  return candidates.find((ref) => refs.has(ref));
}

export async function findConcerns(
  ws: Workspace,
  worktree: Worktree,
  branch: string,
): Promise<Concern[]> {
  const concerns: Concern[] = [];
  if (!isBaseBranch(ws, worktree, branch)) {
    const base = shortRef(worktree.baseRef ?? shortOid(worktree.baseOid));
    const message = `The task started from ${base}, but the primary is on ${branch}`;
    concerns.push({ code: "other_branch", message });
  }
  const published = await publishedAs(ws, worktree);
  if (published) {
    const message = `The task is published as ${shortRef(published)}, which stays as it is`;
    concerns.push({ code: "published", message });
  }
  return concerns;
}
