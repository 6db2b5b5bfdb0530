import { WtError } from "../errors.ts";
import { type Change, entriesBy, treeOf } from "../git/entries.ts";
import type { IndexEdit } from "../git/index_edits.ts";
import { updateWorktree } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import { alterCheckout, withPrimary } from "./alteration.ts";
import { findSite, scratchWorkspace, settledHead, type Site } from "./checkout.ts";
import { type Condition, previewDetached, refuse } from "./codes.ts";
import { planDeparture } from "./departure.ts";
import { prepareSteps } from "./file_plan.ts";
import { stateAfter } from "./machine.ts";
import { copiesPath, type Receipt, receiptOf } from "./records.ts";
import { anchor } from "./review.ts";

/** Takes the task's preview out of the primary, if it has one. Needs the worktree's lock. */
export async function withdrawPreview(ws: Workspace, worktree: Worktree): Promise<Worktree> {
  const receipt = receiptOf(ws, worktree);
  if (!receipt) return worktree;
  return await withPrimary(ws, (ws) =>
    notingDetachment(ws, worktree, () => {
      const site = previewSite(ws, receipt);
      return alterCheckout(ws, worktree, site, async (copies) => {
        using scratch = scratchWorkspace(ws, receipt);
        const head = await settledHead(ws, site);
        const plan = await planDeparture(ws, scratch, site.root, head, receipt);
        if ("blocked" in plan) throw refuse(plan.blocked);
        await anchorStaged(ws, worktree, plan.index, receipt.paths);
        return {
          steps: await prepareSteps(scratch.git.at(site.root), plan.files, copiesPath(ws, copies)),
          index: plan.index,
          outcome: {
            operation: "undo",
            worktree: { delivery: stateAfter(worktree, "undo") },
            receipt: null,
          },
          spent: { refs: ["preview", "staged"], copies: receipt.copies },
        };
      });
    }));
}

/** Why a preview cannot be undone now, if it cannot. Writes nothing. */
export async function undoBlocker(ws: Workspace, receipt: Receipt): Promise<Condition | undefined> {
  using scratch = scratchWorkspace(ws, receipt);
  return await refusalOf(async () => {
    const site = previewSite(ws, receipt);
    const head = await settledHead(ws, site);
    const plan = await planDeparture(scratch, scratch, site.root, head, receipt);
    if ("blocked" in plan) throw refuse(plan.blocked);
  });
}

/** Runs a check, and returns its refusal as data. A check that fails to run still throws. */
export async function refusalOf(check: () => Promise<unknown>): Promise<Condition | undefined> {
  try {
    await check();
  } catch (error) {
    if (!(error instanceof WtError) || error.kind !== "refused") throw error;
    const { code, message, hint, details } = error;
    return { code, message, hint: hint ?? "", ...details };
  }
}

/** The checkout that holds a preview. In a bare layout, it may have ceased to be the primary. */
export function previewSite(ws: Workspace, { gitDir, worktree }: Receipt): Site {
  const site = findSite(ws, gitDir);
  if (site) return site;
  throw refuse(previewDetached(worktree, "its checkout is gone"));
}

export async function notingDetachment<T>(
  ws: Workspace,
  worktree: Worktree,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof WtError && error.code === "preview_detached") {
      updateWorktree(ws, worktree, { delivery: stateAfter(worktree, "detach") });
    }
    throw error;
  }
}

/** Merged content for the index is held by no commit, so gc could take it after a crash. */
export async function anchorStaged(
  ws: Workspace,
  worktree: Worktree,
  edits: IndexEdit[],
  changes: Change[],
): Promise<void> {
  const held = new Set(changes.flatMap(({ from, to }) => [from, to]));
  const merged = edits.filter(({ to }) => to && !held.has(to));
  if (merged.length === 0) return;
  await anchor(ws, worktree, { staged: { tree: await treeOf(ws.git, entriesBy(merged, "to")) } });
}
