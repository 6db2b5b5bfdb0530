import { join } from "node:path";
import { isAncestor } from "../git/commits.ts";
import { setRefs } from "../git/head.ts";
import {
  editIndex,
  type IndexEdit,
  lockIndex,
  unlockIndex,
  viewIndex,
} from "../git/index_edits.ts";
import { resolveCommits } from "../git/objects.ts";
import { changeRefs, resolveCommit } from "../git/refs.ts";
import {
  beginIntent,
  carryOut,
  endIntent,
  type Intent,
  listIntents,
  updateIntent,
} from "../journal/intents.ts";
import { withLock } from "../journal/locks.ts";
import type { Worktree } from "../store/worktrees.ts";
import { makePrivateFolder, removeTree } from "../system/files.ts";
import { sweepScratchFolders } from "../system/scratch_folder.ts";
import { uninterruptible, type Workspace } from "../workspace.ts";
import { findSite, type Site } from "./checkout.ts";
import { recoveryRequired, refuse, staleLocal } from "./codes.ts";
import { type FileStep, takeBackSteps, takeSteps } from "./file_steps.ts";
import { keepFilteredFiles } from "./filtered_files.ts";
import { type Outcome, recordOutcome } from "./outcome.ts";
import { copiesPath, deliveryPath, deliveryRef, readReceipt } from "./records.ts";

// Every write to a checkout goes: journal, index lock, plan, files, branch, index, records.
// Moving the branch decides it, or else writing the last file. Before that a crash is rolled
// back, and after it completed.

interface Move {
  ref: string;
  from: string;
  to: string;
  reason: string;
}

export interface Alteration {
  steps: FileStep[];
  index: IndexEdit[];
  move?: Move;
  outcome: Outcome;
  /** The task's refs, and the folder of copies, that are no longer needed afterwards. */
  spent?: { refs: string[]; copies?: string };
}

export interface Journaled {
  worktree: Worktree;
  gitDir: string;
  alteration?: Alteration;
  decided?: boolean;
}

const ALTERATION = "delivery";

/**
 * Changes a checkout whole or not at all. `plan` runs under git's index lock, and is given the
 * name of its folder of copies. The caller holds the worktree's lock and the primary's.
 */
export function alterCheckout(
  ws: Workspace,
  worktree: Worktree,
  site: Site,
  plan: (copies: string) => Promise<Alteration>,
): Promise<Worktree> {
  const intent = beginIntent<Journaled>(ws, ALTERATION, worktree.id, {
    worktree,
    gitDir: site.gitDir,
  });
  return carryOut(ws, intent, resumeAlteration, async () => {
    await lockIndex(gitDirOf(ws, intent), intent.id);
    makePrivateFolder(copiesPath(ws, intent.id));
    const alteration = await plan(intent.id);
    const places = { root: site.root, copies: copiesPath(ws, intent.id) };
    const kept = deliveryPath(ws, "tasks", worktree.id, "replaced", intent.id);
    await keepFilteredFiles(ws, places, alteration.steps, kept);
    ws.context.signal.throwIfAborted();
    updateIntent(ws, intent, { alteration });
    const steady = uninterruptible(ws);
    const changed = takeSteps(places, alteration.steps);
    if (changed !== undefined) throw refuse(staleLocal("A file", [changed]));
    if (alteration.move) await moveBranch(steady, intent, site, alteration.move);
    updateIntent(ws, intent, { decided: true });
    await editIndex(steady.git.at(site.root), gitDirOf(ws, intent), alteration.index);
    return await conclude(steady, intent, alteration);
  });
}

/** A git that outlives a killed wt could move the branch after the rollback, but for this ref. */
function permitRef({ id, data }: Intent<Journaled>): string {
  return deliveryRef(data.worktree, `permit-${id}`);
}

async function moveBranch(ws: Workspace, intent: Intent<Journaled>, { root }: Site, move: Move) {
  const permit = { ref: permitRef(intent), from: move.to, to: null };
  await setRefs(ws.git, { [permit.ref]: permit.from });
  try {
    await changeRefs(ws.git.at(root), [move, permit], move.reason);
  } catch (error) {
    if (await resolveCommit(ws.git, move.ref) === move.from) throw error;
    throw refuse(staleLocal("The branch"));
  }
}

export function resumeAlteration(ws: Workspace, intent: Intent<Journaled>): Promise<void> {
  return withLock(ws, "primary", async (ws) => {
    const { alteration, worktree, gitDir } = intent.data;
    const site = findSite(ws, gitDir);
    await sweepScratchFolders();
    try {
      if (alteration && (intent.data.decided || await settleMove(ws, intent))) {
        updateIntent(ws, intent, { decided: true });
        if (site) await catchUpIndex(ws, intent, site, alteration.index);
        await conclude(ws, intent, alteration);
      } else {
        const copies = copiesPath(ws, intent.id);
        const changed = site ? takeBackSteps({ ...site, copies }, alteration?.steps ?? []) : [];
        if (changed.length > 0) throw refuse(recoveryRequired(worktree, changed));
        await removeTree(copies);
      }
    } finally {
      unlockIndex(gitDirOf(ws, intent), intent.id);
    }
    // Before the lock is released, or whoever waits for it would take this for a stuck write.
    endIntent(ws, intent);
  });
}

/** Whether the branch has moved. If it has not, it no longer can. */
async function settleMove({ git }: Workspace, intent: Intent<Journaled>): Promise<boolean> {
  const move = intent.data.alteration?.move;
  if (!move) return false;
  await setRefs(git.waitingForRefLocks(), { [permitRef(intent)]: null });
  const [tip, commit] = await resolveCommits(git, [move.ref, move.to]);
  return tip && commit ? await isAncestor(git, commit, tip) : false;
}

/** Makes the edits that are still missing. An entry that the user has changed since stays. */
async function catchUpIndex(
  ws: Workspace,
  intent: Intent<Journaled>,
  { root }: Site,
  edits: IndexEdit[],
): Promise<void> {
  if (edits.length === 0) return;
  await lockIndex(gitDirOf(ws, intent), intent.id);
  const git = ws.git.at(root);
  const { entries } = await viewIndex(git, edits.map(({ path }) => path));
  const missing = edits.filter(({ path, from }) => entries.get(path) === from);
  await editIndex(git, gitDirOf(ws, intent), missing);
}

async function conclude(ws: Workspace, intent: Intent<Journaled>, { outcome, spent }: Alteration) {
  unlockIndex(gitDirOf(ws, intent), intent.id);
  const worktree = recordOutcome(ws, intent.data.worktree, outcome);
  const refs = (spent?.refs ?? []).map((name) => [deliveryRef(worktree, name), null]);
  const folders = [intent.id, spent?.copies].filter((id) => id && id !== readReceipt(ws)?.copies);
  await Promise.all([
    setRefs(ws.git, Object.fromEntries(refs)),
    ...folders.map((id) => removeTree(copiesPath(ws, id!))),
  ]);
  return worktree;
}

function gitDirOf(ws: Workspace, { data }: Intent<Journaled>): string {
  return join(ws.repository.commonDir, data.gitDir);
}

/** Among `intents`, the writes to checkouts. */
export function alterationsAmong(intents: Intent[]): Intent<Journaled>[] {
  return intents.filter((intent): intent is Intent<Journaled> => intent.kind === ALTERATION);
}

/** Runs `work` under the primary's lock, once nothing that was interrupted is left in a checkout. */
export function withPrimary<T>(ws: Workspace, work: (ws: Workspace) => Promise<T>): Promise<T> {
  return withLock(ws, "primary", (ws) => {
    const [stuck] = alterationsAmong(listIntents(ws));
    if (stuck) throw refuse(recoveryRequired(stuck.data.worktree));
    return work(ws);
  });
}
