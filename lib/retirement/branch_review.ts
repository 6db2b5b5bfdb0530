import { step } from "../context.ts";
import { toWtError } from "../errors.ts";
import { listCheckouts } from "../git/checkouts.ts";
import { isAncestor } from "../git/commits.ts";
import { remoteNames } from "../git/config.ts";
import { isBranchPaused } from "../git/private_history.ts";
import { defaultBranch, resolveCommit } from "../git/refs.ts";
import { pushUrls, readRemoteBranch } from "../git/remote_branches.ts";
import { fetchRemote } from "../git/remotes.ts";
import type { RemoteBranch } from "../store/retirements.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import { proveLanded } from "./landed.ts";
import type { Target, Targets } from "./targets.ts";

/** Whether one branch may be deleted. */
export interface BranchReview {
  branch: string;
  /** The commit that was reviewed. `null` if there is no such branch, or it could not be read. */
  oid: string | null;
  verdict: "deletable" | "kept" | "absent";
  reason: string;
}

export interface RemoteBranchReview extends BranchReview {
  remote: string;
  /** Where the deletion would be pushed, without any password. */
  url: string;
}

export interface BranchSubject {
  worktree: Worktree;
  branch: string;
  /** The worktree's final commit. */
  head: string;
  upstream: RemoteBranch | null;
}

type Verdict = Pick<BranchReview, "verdict" | "reason">;

const kept = (reason: string): Verdict => ({ verdict: "kept", reason });
const ABSENT: Verdict = { verdict: "absent", reason: "there is no such branch" };

/** `waiver` says why no proof is needed, if none is. */
export async function reviewLocalBranch(
  ws: Workspace,
  { worktree, branch }: BranchSubject,
  targets: Targets,
  waiver?: string,
): Promise<BranchReview> {
  const oid = await resolveCommit(ws.git, `refs/heads/${branch}`) ?? null;
  const verdict = await orKept(ws, async () => {
    if (!oid) return ABSENT;
    const obstacle = await localObstacle(ws, branch, worktree);
    if (obstacle) return kept(obstacle);
    if (waiver) return { verdict: "deletable", reason: waiver };
    return await prove(ws, oid, await targets.of(ws, worktree, branch));
  });
  return { branch, oid, ...verdict };
}

/** Why a local branch must stay whatever it holds. The checkout of `leaving` does not count. */
export async function localObstacle(
  ws: Workspace,
  branch: string,
  leaving?: Worktree,
): Promise<string | undefined> {
  const [main, checkouts] = await Promise.all([
    defaultBranch(ws.git, ws.repository),
    listCheckouts(ws.git),
  ]);
  if (branch === main?.name) return "it is the default branch";
  const own = leaving?.lifecycle === "retired" ? undefined : leaving?.path;
  const holder = checkouts.find((other) => other.branch === branch && other.path !== own);
  if (holder) return `it is checked out in ${holder.path}`;
  if (isBranchPaused(ws.repository.commonDir, branch)) return "a rebase or bisect is using it";
}

/** `null` in a repository with no remote for the branch. */
export async function reviewRemoteBranch(
  ws: Workspace,
  subject: BranchSubject,
  targets: Targets,
): Promise<RemoteBranchReview | null> {
  const { worktree, head } = subject;
  const candidates = await targets.of(ws, worktree, subject.branch);
  const destination = destinationOf(ws, subject, candidates);
  if (!destination) return null;
  const { remote, branch } = destination;
  const urls = await pushUrls(ws.git, remote);
  const url = urls.join(", ").replace(/\/\/[^/@]*@/g, "//");
  let oid: string | null = null;
  const verdict = await orKept(ws, async () => {
    if (urls.length > 1) return kept(`${remote} pushes to several places`);
    const look = () => readRemoteBranch(ws.git, urls[0]!, branch);
    const found = await step(ws.context, `Asking ${remote}`, look);
    if (!found.oid) return ABSENT;
    oid = found.oid;
    if (found.isDefault || branch === (await defaultBranch(ws.git, ws.repository))?.name) {
      return kept("it is the default branch");
    }
    if (branch !== subject.branch && oid !== head) return kept("it is not this task's branch");
    if (!await resolveCommit(ws.git, oid)) {
      await fetchRemote(ws.git, urls[0]!, [`refs/heads/${branch}`]);
    }
    // Work that only a local branch holds has not landed for the people who use the remote.
    const shared = candidates.filter((target) => target.remote);
    const own = await prove(ws, head, shared);
    if (own.verdict === "kept" || await isAncestor(ws.git, oid, head)) return own;
    const theirs = await prove(ws, oid, shared);
    return theirs.verdict === "kept" ? kept("it has other commits, which have not landed") : own;
  });
  return { remote, url, branch, oid, ...verdict };
}

/** Where the branch is published. An upstream may also be just the branch that it started from. */
function destinationOf(
  { repository: { config } }: Workspace,
  { worktree, branch, upstream }: BranchSubject,
  targets: Target[],
): RemoteBranch | undefined {
  const remote = config.get(`branch.${branch}.pushremote`) ?? config.get("remote.pushdefault") ??
    upstream?.remote ?? "origin";
  if (!remoteNames(config).includes(remote)) return;
  const renamed = worktree.createdBranch && upstream?.remote === remote &&
    !targets.some((target) => target.branch === upstream.branch);
  return { remote, branch: renamed ? upstream.branch : branch };
}

async function prove(ws: Workspace, tip: string, targets: Target[]): Promise<Verdict> {
  const reasons: string[] = [];
  for (const { name, oid, fault } of targets) {
    if (fault) reasons.push(`${name} could not be fetched`);
    if (fault || !oid) continue;
    const proof = await proveLanded(ws, tip, oid);
    if (proof === "ancestor") {
      return { verdict: "deletable", reason: `${name} has all its commits` };
    }
    if (proof === "landed") return { verdict: "deletable", reason: `it has landed in ${name}` };
    reasons.push(`it has not ${proof === "unknown" ? "provably " : ""}landed in ${name}`);
  }
  return kept(reasons[0] ?? "there is no branch that it could have landed in");
}

async function orKept(ws: Workspace, judge: () => Promise<Verdict>): Promise<Verdict> {
  try {
    return await judge();
  } catch (error) {
    ws.context.signal.throwIfAborted();
    const { message, evidence } = toWtError(error);
    return kept(`it could not be checked: ${evidence[0] ?? message}`);
  }
}
