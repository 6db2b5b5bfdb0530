import { warn } from "../context.ts";
import { isAncestor } from "../git/commits.ts";
import { remoteNames } from "../git/config.ts";
import { diffTrees } from "../git/entries.ts";
import { forkPoint } from "../git/head.ts";
import { readRefs, shortOid, shortRef } from "../git/refs.ts";
import type { Worktree } from "../store/worktrees.ts";
import { abridge } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import type { Landing, SettledContent } from "./delta.ts";

/** Something unusual about a delivery, which a person should agree to. */
export interface Concern {
  code:
    | "other_branch"
    | "published"
    | "dropped_commits"
    | "hidden_edits"
    | "left_out"
    | "unpushed_submodule";
  message: string;
  paths?: string[];
}

/** A concern if there are paths to name, and otherwise none. */
export function concernAbout(paths: string[], code: Concern["code"], what: string): Concern[] {
  if (paths.length === 0) return [];
  return [{ code, message: `${what}: ${abridge(paths, 4).join(", ")}`, paths }];
}

export function warnOf({ context }: Workspace, concerns: Concern[]): void {
  for (const { message } of concerns) warn(context, message);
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
  content: SettledContent,
  landing: Landing,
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
  const lines = [`refs/heads/${branch}`, ...worktree.baseRef ? [worktree.baseRef] : []];
  const dropped = await findDropped(ws, lines, content, landing);
  return [...concerns, ...dropped, ...content.surprises];
}

/** Commits that the task took from a branch, which was then amended or reset, pass for its own. */
async function findDropped(
  { git }: Workspace,
  lines: string[],
  { base, head }: SettledContent,
  { changes }: Landing,
): Promise<Concern[]> {
  if (head === base) return [];
  const landing = new Set(changes.map(({ path }) => path));
  for (const ref of (await readRefs(git, lines)).keys()) {
    const fork = await forkPoint(git, ref, head);
    if (!fork || await isAncestor(git, fork, base)) continue;
    const paths = (await diffTrees(git, base, fork)).flatMap(({ path }) =>
      landing.has(path) ? path : []
    );
    const what = `It brings back ${shortOid(fork)}, which ${shortRef(ref)} has dropped`;
    if (paths.length > 0) return concernAbout(paths, "dropped_commits", what);
  }
  return [];
}
