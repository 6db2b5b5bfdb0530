import { alterationsAmong } from "../../delivery/alteration.ts";
import { previewDetached, recoveryRequired } from "../../delivery/codes.ts";
import { command } from "../../delivery/machine.ts";
import {
  copiesPath,
  deliveryPath,
  deliveryRef,
  readReceipt,
  readRecord,
  receiptOf,
  writeRecord,
} from "../../delivery/records.ts";
import { undoBlocker } from "../../delivery/undo.ts";
import { setRefs } from "../../git/head.ts";
import { readRefs } from "../../git/refs.ts";
import { abandonedIntents, listIntents } from "../../journal/intents.ts";
import { liveWorktrees, type Worktree } from "../../store/worktrees.ts";
import { exists, removeTree } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import type { Notice, Problem, RemovalMode } from "../area.ts";
import { updateWorktree } from "../../store/ownership.ts";
import { withTask } from "./task.ts";

/** A preview keeps its worktree, unless that is discarded and the preview can be undone. */
export async function blockOnPreview(
  ws: Workspace,
  worktree: Worktree,
  mode: RemovalMode,
): Promise<Notice[]> {
  if (alterationsAmong(abandonedIntents(ws)).some(({ worktreeId }) => worktreeId === worktree.id)) {
    return [recoveryRequired(worktree)];
  }
  const receipt = receiptOf(ws, worktree);
  if (!receipt) return [];
  const blocker = await undoBlocker(ws, receipt);
  if (blocker || mode === "discard") return blocker ? [blocker] : [];
  return [{
    code: "previewing",
    message: "It is previewed in the primary",
    hint: `Run \`wt preview --undo\` or ${command("finish", worktree)}.`,
  }];
}

export async function forgetDeliveries(ws: Workspace, worktree: Worktree): Promise<void> {
  const refs = await readRefs(ws.git, [deliveryRef(worktree, "")]);
  await setRefs(ws.git, Object.fromEntries(refs.keys().map((ref) => [ref, null])));
  writeRecord(ws, worktree, { deliveries: [] });
  await removeTree(deliveryPath(ws, "tasks", worktree.id));
}

export async function findDeliveryProblems(ws: Workspace): Promise<Problem[]> {
  const problems: Problem[] = [];
  const receipt = readReceipt(ws);
  if (receipt) {
    const { worktree, steps, copies } = receipt;
    const lost = steps.flatMap(({ from, to }) => [from?.copy, to?.copy])
      .some((copy) => copy && !exists(copiesPath(ws, copies, copy)));
    const blocker = lost
      ? previewDetached(worktree, "its saved copies are missing")
      : await undoBlocker(ws, receipt);
    if (blocker?.code === "preview_detached") problems.push({ ...blocker, subject: worktree.name });
  }
  const busy = new Set(listIntents(ws).map(({ worktreeId }) => worktreeId));
  for (const worktree of liveWorktrees(ws).filter(({ id }) => !busy.has(id))) {
    if (!lacksRecord(ws, worktree)) continue;
    problems.push({
      code: "delivery_record_missing",
      subject: worktree.name,
      message: `It is ${worktree.delivery}, but its review or receipt is gone`,
      hint: "Take any previewed changes out of the primary by hand.",
      mend: (ws) =>
        withTask(ws, worktree, (ws, now) => {
          if (lacksRecord(ws, now)) updateWorktree(ws, now, { delivery: "working" });
          return Promise.resolve();
        }),
    });
  }
  return problems;
}

function lacksRecord(ws: Workspace, worktree: Worktree): boolean {
  const { delivery } = worktree;
  if (delivery === "ready") return !readRecord(ws, worktree).review;
  return (delivery === "previewing" || delivery === "detached") && !receiptOf(ws, worktree);
}
