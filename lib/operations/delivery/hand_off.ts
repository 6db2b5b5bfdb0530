import { primarySite } from "../../delivery/checkout.ts";
import { awaitingCompletion, refuse } from "../../delivery/codes.ts";
import { readDelta } from "../../delivery/delta.ts";
import { command, stateAfter } from "../../delivery/machine.ts";
import { recordOutcome } from "../../delivery/outcome.ts";
import { copiesPath, deliveryPath, deliveryRef, receiptOf } from "../../delivery/records.ts";
import { refusal } from "../../errors.ts";
import { applyWithMarkers } from "../../git/committing.ts";
import { readHead, setRefs } from "../../git/head.ts";
import { wrapInCommit } from "../../git/merge.ts";
import { endIntent } from "../../journal/intents.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { isInPlace, refreshWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { makePrivateFolder, unlessMissing, writeJson } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import { createWorktree } from "../create.ts";
import type { Provisioned } from "../provision.ts";
import { stuckAlteration } from "./recover.ts";

export interface HandedOff extends Provisioned {
  /** Files of the new worktree that have conflict markers. */
  conflicts: string[];
  /** The folder that keeps the receipt, the journal and the saved copies. */
  evidence: string;
}

/**
 * Puts the task's delta in a fresh worktree from the primary's HEAD, and lets go of the preview.
 * The primary's files stay exactly as they are.
 */
export function handOff(ws: Workspace, target: Worktree): Promise<HandedOff> {
  return withLock(ws, worktreeLock(target), async (ws) => {
    const worktree = refreshWorktree(ws, target);
    const receipt = receiptOf(ws, worktree);
    const stuck = stuckAlteration(ws, worktree);
    if (stuck?.data.decided) throw refuse(awaitingCompletion(worktree));
    const review = receipt?.review ?? stuck?.data.alteration?.outcome.record?.review;
    const delta = isInPlace(ws, worktree) ? await readDelta(ws, worktree) : review;
    if (!(receipt || stuck) || !delta) {
      throw refusal("no_preview", `${worktree.name} has nothing to recover`, {
        hint: "`wt status` says where it stands.",
      });
    }
    if (worktree.foreign) {
      throw refusal("foreign", `A copy of ${worktree.name} would run someone else's code`, {
        hint: `Read it, then run ${command("setup", worktree)}.`,
      });
    }
    const head = await readHead(ws.git.at(primarySite(ws).root));
    const change = await wrapInCommit(ws.git, delta.tree, [delta.base]);
    const evidence = deliveryPath(ws, "tasks", worktree.id, "handed-off");
    let conflicts: string[] = [];

    const release = (ws: Workspace, successor: Worktree) => {
      makePrivateFolder(evidence);
      const kept = [[receipt?.copies, receipt], [stuck?.id, stuck]] as const;
      for (const [id, record] of kept) if (id) writeJson(`${evidence}/${id}.json`, record);
      recordOutcome(ws, worktree, {
        operation: "recover",
        facts: { detail: { handedOffTo: successor.name } },
        worktree: {
          delivery: receipt ? stateAfter(worktree, "detach", "hand-off") : worktree.delivery,
        },
        receipt: receipt && null,
      });
      if (stuck) endIntent(ws, stuck);
      for (const [id] of kept) {
        if (id) unlessMissing(() => Deno.renameSync(copiesPath(ws, id), `${evidence}/${id}`));
      }
      return setRefs(ws.git, { [deliveryRef(worktree, "preview")]: null });
    };
    const { base: _, ...created } = await createWorktree(ws, {
      task: worktree.task || worktree.name,
      title: worktree.title ?? undefined,
      base: head?.branch ? `refs/heads/${head.branch}` : head?.commit,
      fetch: false,
      async onCheckout(ws, successor) {
        conflicts = await applyWithMarkers(ws.git.at(successor.path), change);
        await withLock(ws, "primary", (ws) => release(ws, successor));
      },
    });
    return { ...created, conflicts, evidence };
  });
}
