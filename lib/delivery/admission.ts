import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import { type Arrival, planArrival } from "./arrival.ts";
import { primarySite, scratchWorkspace, settledHead, type Site } from "./checkout.ts";
import {
  type Condition,
  overlapsLocalWork,
  previewDetached,
  primaryBusy,
  refuse,
} from "./codes.ts";
import { type Delta, type Landing, landOn } from "./delta.ts";
import { readReceipt, type Receipt } from "./records.ts";
import { previewSite, refusalOf } from "./undo.ts";
import { refusal } from "../errors.ts";

/** Where a task is delivered, and its own preview there, if it has one. */
export interface Destination extends Site {
  receipt?: Receipt;
  /** Files that changed since the preview are no obstacle, and stay as they are. */
  keepLaterEdits?: boolean;
}

/** Refuses while the primary holds another task's preview. */
export function destinationOf(ws: Workspace, worktree: Worktree): Destination {
  const receipt = readReceipt(ws);
  if (receipt && receipt.worktree.id !== worktree.id) throw refuse(primaryBusy(receipt.worktree));
  const site = receipt ? previewSite(ws, receipt) : primarySite(ws);
  if (site.root !== worktree.path) return { ...site, receipt };
  throw refusal("primary", `${worktree.name} is the primary checkout itself`, {
    hint: "Commit in it with git.",
  });
}

/** Plans how a landing comes into the primary, and refuses one that is not safe. */
export async function admit(
  ws: Workspace,
  scratch: Workspace,
  worktree: Worktree,
  { root, receipt, keepLaterEdits }: Destination,
  { changes }: Landing,
): Promise<Arrival> {
  const arrival = await planArrival(ws, scratch, root, changes, receipt);
  const { overlaps, files, takenOut } = arrival;
  if (!receipt) {
    if (overlaps.length > 0) throw refuse(overlapsLocalWork(worktree, overlaps));
    return arrival;
  }
  const previewed = new Set(receipt.paths.map(({ path }) => path));
  const blocking = keepLaterEdits
    ? [...files.obstacles, ...overlaps.filter((path) => !previewed.has(path))]
    : overlaps;
  if (blocking.length > 0) {
    throw refuse(previewDetached(worktree, "later edits overlap it", blocking));
  }
  if (takenOut.length > 0 && !keepLaterEdits) {
    throw refuse(previewDetached(worktree, "a part of it was taken out", takenOut));
  }
  return arrival;
}

/** Like `admit`, and writes nothing at all. */
export async function checkAdmission(
  ws: Workspace,
  worktree: Worktree,
  destination: Destination,
  landing: Landing,
): Promise<Arrival> {
  using scratch = scratchWorkspace(ws, destination.receipt);
  return await admit(scratch, scratch, worktree, destination, landing);
}

/** What would stop a preview of this delta now, if anything. Writes nothing to the primary. */
export function preflight(
  ws: Workspace,
  worktree: Worktree,
  delta: Delta,
): Promise<Condition | undefined> {
  return refusalOf(async () => {
    const destination = destinationOf(ws, worktree);
    const landing = await landOn(ws, worktree, delta, await settledHead(ws, destination));
    await checkAdmission(ws, worktree, destination, landing);
  });
}
