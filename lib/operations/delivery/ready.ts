import { preflight } from "../../delivery/admission.ts";
import type { Condition } from "../../delivery/codes.ts";
import { type Concern, warnOf } from "../../delivery/concerns.ts";
import { readSettledDelta } from "../../delivery/delta.ts";
import { stateAfter } from "../../delivery/machine.ts";
import { recordOutcome } from "../../delivery/outcome.ts";
import { readRecord, type Review } from "../../delivery/records.ts";
import {
  anchor,
  draftReview,
  requireChanges,
  requireText,
  type ReviewOptions,
} from "../../delivery/review.ts";
import { withdrawPreview } from "../../delivery/undo.ts";
import type { DeliveryState, Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { withTask } from "./task.ts";

export interface Readied {
  name: string;
  state: DeliveryState;
  review: Review;
  /** Where the delta holds more or less than a person would expect. */
  concerns: Concern[];
  /** Whether a preview would succeed now, and what would stop it. */
  preflight: { ok: true } | ({ ok: false } & Condition);
}

/** Records a review of the task's exact content. Writes nothing to the primary. */
export function markReady(
  ws: Workspace,
  target: Worktree,
  options: ReviewOptions = {},
): Promise<Readied> {
  return withTask(ws, target, async (ws, worktree) => {
    requireText("summary", options.summary);
    requireText("message", options.message);
    for (const command of options.tested ?? []) requireText("tested command", command);
    const state = stateAfter(worktree, "ready");
    const content = await readSettledDelta(ws, worktree);
    requireChanges(worktree, content);
    const [review, blocker] = await Promise.all([
      draftReview(ws, worktree, content, options),
      preflight(ws, worktree, content),
      anchor(ws, worktree, { review: content }),
    ]);
    recordOutcome(ws, worktree, {
      operation: "ready",
      facts: { detail: { review: review.id, revision: review.revision } },
      worktree: { delivery: state },
      record: { ...readRecord(ws, worktree), review },
    });
    const concerns = content.surprises;
    warnOf(ws, concerns);
    const verdict = blocker ? { ok: false as const, ...blocker } : { ok: true as const };
    return { name: worktree.name, state, review, concerns, preflight: verdict };
  });
}

export interface Continued {
  name: string;
  state: DeliveryState;
  previewUndone: boolean;
}

/** Goes back to work: withdraws the review, and undoes an active preview. */
export function continueWork(ws: Workspace, target: Worktree): Promise<Continued> {
  return withTask(ws, target, async (ws, before) => {
    const state = stateAfter(before, "continue");
    const worktree = await withdrawPreview(ws, before);
    if (before.delivery !== state) {
      recordOutcome(ws, worktree, { operation: "continue", worktree: { delivery: state } });
    }
    return { name: worktree.name, state, previewUndone: worktree !== before };
  });
}
