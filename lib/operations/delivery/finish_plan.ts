import { checkAdmission, type Destination, destinationOf } from "../../delivery/admission.ts";
import { withPrimary } from "../../delivery/alteration.ts";
import { scratchWorkspace, settledHead } from "../../delivery/checkout.ts";
import { previewDetached, refuse } from "../../delivery/codes.ts";
import { type Concern, findConcerns } from "../../delivery/concerns.ts";
import { type Landing, landOn, readSettledDelta, type TaskContent } from "../../delivery/delta.ts";
import { stateAfter } from "../../delivery/machine.ts";
import type { Review } from "../../delivery/records.ts";
import { requireText, type ReviewPin, reviewToDeliver } from "../../delivery/review.ts";
import { notingDetachment } from "../../delivery/undo.ts";
import { refusal } from "../../errors.ts";
import type { Blocker } from "../../retirement/blockers.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { startEarly } from "../../system/concurrency.ts";
import type { Workspace } from "../../workspace.ts";
import { foreseeBlockers } from "./cleanup.ts";
import type { Retention } from "./retention.ts";
import { withTask } from "./task.ts";

export interface FinishOptions {
  /** By default the review's. */
  message?: string;
  /** Refuses anything but this review. */
  review?: ReviewPin;
  /** Keeps the worktree after the delivery. */
  retain?: Retention;
  /** For a detached preview: commits on the current HEAD, and leaves later edits uncommitted. */
  keepLaterEdits?: boolean;
}

/** What a finish would do. The prompt, `--dry-run` and `--json` all show this. */
export interface FinishPlan {
  name: string;
  primary: string;
  /** The branch that gets the commit, and its tip. */
  branch: string;
  head: string;
  message: string;
  review: Review;
  fromPreview: boolean;
  /** The branch holds the whole delta, so no commit is needed. */
  alreadyThere: boolean;
  concerns: Concern[];
  retain: Retention | null;
}

export interface Prepared {
  plan: FinishPlan;
  destination: Destination;
  content: TaskContent;
  landing: Landing;
}

export interface ReviewedPlan extends FinishPlan {
  /** What will keep the worktree after the delivery, unless it is dealt with first. */
  cleanupBlockers: Blocker[];
}

/** Checks all that a finish checks, but for the hooks. Changes no file, ref or review. */
export function planFinish(
  ws: Workspace,
  target: Worktree,
  options: FinishOptions = {},
): Promise<ReviewedPlan> {
  return withTask(ws, target, async (ws, worktree) => {
    const plan = await withPrimary(
      ws,
      (ws) => notingDetachment(ws, worktree, () => checkFinish(ws, worktree, options)),
    );
    const cleanupBlockers = plan.retain === null ? await foreseeBlockers(ws, worktree) : [];
    return { ...plan, cleanupBlockers };
  });
}

/** `planFinish` without locks, and without even a note that the preview is detached. */
export async function checkFinish(ws: Workspace, worktree: Worktree, options: FinishOptions) {
  using scratch = scratchWorkspace(ws);
  const { plan, destination, landing } = await prepareFinish(scratch, worktree, options);
  await checkAdmission(scratch, worktree, destination, landing);
  return plan;
}

/** Works out the commit's content. Looks at neither the primary's files nor its index. */
export async function prepareFinish(
  ws: Workspace,
  worktree: Worktree,
  { message, review: pin, retain, keepLaterEdits }: FinishOptions,
): Promise<Prepared> {
  requireText("message", message);
  const destination = { ...destinationOf(ws, worktree), keepLaterEdits };
  const { root, receipt } = destination;
  if (!receipt) stateAfter(worktree, "ready", "finish");
  const [head, content] = await Promise.all([
    settledHead(ws, destination),
    readSettledDelta(ws, worktree),
  ]);
  const { branch } = head;
  if (!branch) {
    throw refusal(
      "detached_head",
      "The primary is on no branch, so nothing would hold the commit",
      {
        hint: "Switch it to a branch, then run the command again.",
      },
    );
  }
  if (receipt?.branch && receipt.branch !== branch && !keepLaterEdits) {
    throw refuse(previewDetached(worktree, `the primary went from ${receipt.branch} to ${branch}`));
  }
  const rest = startEarly(
    landOn(ws, worktree, content, head).then(async (landing) => (
      { landing, concerns: await findConcerns(ws, worktree, branch, content, landing) }
    )),
  );
  // A stale review is the first thing to know, so it is awaited first.
  const review = await reviewToDeliver(ws, worktree, content, pin);
  const { landing, concerns } = await rest;
  const plan = {
    name: worktree.name,
    primary: root,
    branch,
    head: head.commit,
    message: message ?? review.message,
    review,
    fromPreview: receipt !== undefined,
    alreadyThere: landing.changes.length === 0,
    concerns,
    retain: retain ?? null,
  };
  return { plan, destination, content, landing };
}
