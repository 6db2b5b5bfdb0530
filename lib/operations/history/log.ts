import { readSubjects } from "../../git/branch_states.ts";
import { visibleHeads } from "../../history/glance.ts";
import { unownedId } from "../../history/ledger.ts";
import { type EventQuery, selectEvents } from "../../store/events.ts";
import { knownBranch } from "../../store/known_state.ts";
import { findCheckout, locate } from "../../store/locate.ts";
import type { Workspace } from "../../workspace.ts";
import { updateHistory } from "./catch_up.ts";

export { GIT_EVENT_KINDS } from "../../history/ledger.ts";

export interface HistoryEvent {
  /** ISO 8601, in UTC. */
  time: string;
  /** One of `GIT_EVENT_KINDS`, or the name of a wt command. */
  kind: string;
  branch: string | null;
  /** Of the upstream, for the `upstream-` kinds. */
  oldOid: string | null;
  newOid: string | null;
  /** The checkout's name. */
  worktree: string | null;
  /** The subject of the new commit, or of a deleted branch's last, while git still has it. */
  subject: string | null;
  /** For `branch-renamed` and `checkout`. */
  oldBranch?: string | null;
  upstream?: string | null;
  oldUpstream?: string | null;
  /** wt's own operations add fields of their own. */
  [detail: string]: unknown;
}

export interface LogOptions {
  /** A checkout's name, branch or path, or any branch in the history. */
  name?: string;
  since?: Date;
  kinds?: readonly string[];
  limit?: number;
}

export const DEFAULT_LOG_LIMIT = 1000;

/** The repository's history, newest first, brought up to date with git. */
export async function readLog(ws: Workspace, options: LogOptions = {}): Promise<HistoryEvent[]> {
  const { name, since, kinds, limit = DEFAULT_LOG_LIMIT } = options;
  await updateHistory(ws);
  const scope = name === undefined ? {} : await scopeOf(ws, name);
  const events = selectEvents(ws, { ...scope, kinds, since: since?.getTime(), limit });
  const commits = events.map(({ oldOid, newOid }) => newOid ?? oldOid ?? "");
  const subjects = await readSubjects(ws.git, [...new Set(commits)].filter(Boolean));
  return events.map(({ time, kind, branch, oldOid, newOid, worktree, detail }, index) => {
    const subject = subjects.get(commits[index]!) ?? null;
    const fixed = { time: new Date(time).toISOString(), kind, branch, oldOid, newOid, worktree };
    // Twice, so that these fields come first and no detail replaces one.
    return { ...fixed, subject, ...detail, ...fixed };
  });
}

async function scopeOf(ws: Workspace, name: string): Promise<Partial<EventQuery>> {
  const found = await findCheckout(ws, name);
  const isBranch = () => knownBranch(ws, name) ?? selectEvents(ws, { branch: name, limit: 1 })[0];
  if (!found && name && isBranch()) return { branch: name };
  const { worktree, path } = found ?? await locate(ws, name);
  // What happened before `wt adopt` is filed under the checkout.
  if (worktree) return { worktreeIds: [worktree.id, unownedId(worktree.gitDirName)] };
  const head = (await visibleHeads(ws)).find((head) => head.path === path);
  return { worktreeIds: [unownedId(head?.checkout ?? path)] };
}
