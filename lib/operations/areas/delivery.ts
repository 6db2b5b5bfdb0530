import {
  type Delivery,
  expiredRetentions,
  readReceipt,
  readRecord,
  receiptOf,
  type Review,
} from "../../delivery/records.ts";
import { requestChore } from "../../journal/chores.ts";
import { listIntents } from "../../journal/intents.ts";
import type { Area } from "../area.ts";

/** What this area adds to each entry of `wt list --json`. */
export interface DeliveryFacts {
  /** For a task that is ready or previewed. */
  review: Review;
  /** The task's latest delivery. */
  delivered: Omit<Delivery, "review">;
  /** For a delivered worktree that is kept. `until` is `null` without a time limit. */
  retention: { until: string | null };
}

const upkeep = () => import("../delivery/upkeep.ts");

export const deliveryArea: Area = {
  resumers: {
    "delivery": async () => (await import("../../delivery/alteration.ts")).resumeAlteration,
    "commit-hooks": async () => (await import("../delivery/commit_hooks.ts")).removeHookCheckout,
  },
  chores: { retention: async () => (await import("../delivery/retention.ts")).endRetention },
  catchUp(ws) {
    for (const id of expiredRetentions(ws)) requestChore(ws, "retention", id, id);
  },
  blockRemoval: async (ws, worktree, mode) => (await upkeep()).blockOnPreview(ws, worktree, mode),
  deliveredTree: (ws, worktree) =>
    worktree.delivery === "delivered"
      ? readRecord(ws, worktree).deliveries.at(-1)?.review.tree
      : undefined,
  async beforeRemoval(ws, worktree, mode) {
    if (mode !== "discard" || !receiptOf(ws, worktree)) return;
    await (await import("../../delivery/undo.ts")).withdrawPreview(ws, worktree);
  },
  forget: async (ws, worktree) => (await upkeep()).forgetDeliveries(ws, worktree),
  async annotate(ws, rows, options) {
    const underway = options.conflicts || readReceipt(ws) || listIntents(ws).length > 0 ||
      rows.some(({ located: { worktree } }) => worktree && worktree.delivery !== "working");
    if (underway) {
      await (await import("../delivery/annotate.ts")).annotateDelivery(ws, rows, options);
    }
  },
  findProblems: async (ws) => (await upkeep()).findDeliveryProblems(ws),
};
