import { step } from "../context.ts";
import { failure } from "../errors.ts";
import { listCommits } from "../git/commits.ts";
import { remoteNames } from "../git/config.ts";
import { type Divergence, divergenceFrom } from "../git/divergence.ts";
import {
  currentBranch,
  fullRefName,
  readRefs,
  resolveCommit,
  shortOid,
  shortRef,
} from "../git/refs.ts";
import { fetchRemote } from "../git/remotes.ts";
import { withLock } from "../journal/locks.ts";
import { isDeliveredCommit } from "../store/delivered_commits.ts";
import { formatSpan, plural } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";

/** The commit that a task starts from. */
export interface Base {
  /** The full ref name; `null` for a bare commit. */
  ref: string | null;
  oid: string;
  committedAt: number;
  /** The local or remote twin of `ref`, and how far that is ahead of and behind the base. */
  twin: ({ ref: string } & Divergence) | null;
  /** The local branch was chosen over the remote one because it holds finished work. */
  holdsFinishedWork: boolean;
}

export interface BaseRequest {
  /** From `--base`: taken exactly. */
  explicit?: string;
  /** From the settings. */
  configured?: string;
  fetch: boolean;
}

const ORIGIN_HEAD = "refs/remotes/origin/HEAD";

export async function resolveBase(ws: Workspace, request: BaseRequest): Promise<Base> {
  const named = request.explicit ?? request.configured;
  if (request.fetch) await fetchBase(ws, named);
  const start = await (named === undefined ? defaultStart(ws) : namedStart(ws, named));
  const base = await describe(ws, start);
  if (request.explicit !== undefined || !base.twin?.ref.startsWith("refs/heads/")) return base;
  if (base.twin.ahead === 0) return base;
  const localOnly = await listCommits(ws.git, [base.twin.ref, `^${base.oid}`], 10_000);
  if (!localOnly.some((commit) => isDeliveredCommit(ws, commit))) return base;
  return { ...await describe(ws, await namedStart(ws, base.twin.ref)), holdsFinishedWork: true };
}

/** One line with the base, its age and any divergence. */
export function describeBase({ ref, oid, committedAt, twin, holdsFinishedWork }: Base): string {
  const age = `${formatSpan(Date.now() - committedAt)} old`;
  const parts = [ref ? `${shortRef(ref)} (${shortOid(oid)}, ${age})` : `${shortOid(oid)} (${age})`];
  if (holdsFinishedWork) parts.push("it holds finished work that is not pushed");
  const distances = (["ahead", "behind"] as const)
    .flatMap((side) => twin?.[side] ? `${plural(twin[side], "commit")} ${side}` : []);
  if (twin && distances.length > 0) parts.push(`${shortRef(twin.ref)} is ${distances.join(", ")}`);
  return `Base: ${parts.join("; ")}`;
}

/** Fetches one remote at a time: two fetches of one ref fail each other. */
export function fetchInTurn(ws: Workspace, remote: string, refspecs?: string[]): Promise<void> {
  const fetch = () =>
    step(ws.context, `Fetching ${remote}`, () => fetchRemote(ws.git, remote, refspecs));
  return ws.heldLocks.length > 0 ? fetch() : withLock(ws, "task:fetch", fetch);
}

/** Fetches origin, if there is one. */
export async function fetchOrigin(ws: Workspace): Promise<void> {
  await fetchBase(ws, undefined);
}

type Start = Pick<Base, "ref" | "oid">;

/** HEAD and the current branch are those of the checkout that the user is in. */
function gitHere(ws: Workspace) {
  return ws.git.at(ws.repository.current ?? ws.git.cwd);
}

async function namedStart(ws: Workspace, revision: string): Promise<Start> {
  const git = gitHere(ws);
  const oid = await resolveCommit(git, revision);
  if (oid) return { oid, ref: await fullRefName(git, revision) ?? null };
  const remoteRef = `refs/remotes/origin/${revision}`;
  const remoteOid = await resolveCommit(git, remoteRef);
  if (remoteOid) return { oid: remoteOid, ref: remoteRef };
  throw failure("base_not_found", `The base "${revision}" is not a branch, tag or commit here`, {
    hint: "Check the name, or get it from the remote with --fetch.",
  });
}

async function defaultStart(ws: Workspace): Promise<Start> {
  const head = (await readRefs(ws.git, [ORIGIN_HEAD])).get(ORIGIN_HEAD);
  if (head?.target) return { ref: head.target, oid: head.oid };
  const git = gitHere(ws);
  const [branch, oid] = await Promise.all([currentBranch(git), resolveCommit(git, "HEAD")]);
  if (oid) return { ref: branch ? `refs/heads/${branch}` : null, oid };
  throw failure("no_commits", "There is no commit to start from yet", {
    hint: "Make a first commit, or name a start with --base.",
  });
}

async function describe(ws: Workspace, { ref, oid }: Start): Promise<Base> {
  const twinRef = ref && twinOf(ws, ref);
  const [[commit], twinOid] = await Promise.all([
    listCommits(ws.git, [oid], 1),
    twinRef && resolveCommit(ws.git, twinRef),
  ]);
  const twin = twinOid
    ? { ref: twinRef!, ...await divergenceFrom(ws.git, oid, [twinOid])(twinOid) }
    : null;
  return { ref, oid, committedAt: commit!.committedAt, twin, holdsFinishedWork: false };
}

function twinOf(ws: Workspace, ref: string): string | undefined {
  if (!ref.startsWith("refs/heads/")) {
    const remote = splitRemoteBranch(ws, shortRef(ref));
    return remote && ref.startsWith("refs/remotes/") ? `refs/heads/${remote.branch}` : undefined;
  }
  const upstream = upstreamOf(ws, shortRef(ref));
  return `refs/remotes/${upstream.remote}/${upstream.branch}`;
}

function upstreamOf(ws: Workspace, branch: string): { remote: string; branch: string } {
  const { config } = ws.repository;
  return {
    remote: config.get(`branch.${branch}.remote`) ?? "origin",
    branch: shortRef(config.get(`branch.${branch}.merge`) ?? branch),
  };
}

/** `origin/a/b` as its remote and its branch. */
export function splitRemoteBranch(
  ws: Workspace,
  name: string,
): { remote: string; branch: string } | undefined {
  const remote = remoteNames(ws.repository.config).find((remote) => name.startsWith(`${remote}/`));
  return remote ? { remote, branch: name.slice(remote.length + 1) } : undefined;
}

async function fetchBase(ws: Workspace, named: string | undefined): Promise<void> {
  const exact = named === undefined ? undefined : splitRemoteBranch(ws, shortRef(named));
  if (exact && !/[~^:@*]/.test(exact.branch)) {
    // Naming the branch also works in a single-branch clone, whose usual refspec lacks it.
    const { remote, branch } = exact;
    return await fetchInTurn(ws, remote, [
      `+refs/heads/${branch}:refs/remotes/${remote}/${branch}`,
    ]);
  }
  const remote = exact?.remote ?? (named ? upstreamOf(ws, named).remote : "origin");
  if (remoteNames(ws.repository.config).includes(remote)) await fetchInTurn(ws, remote);
}
