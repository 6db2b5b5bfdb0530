import type { CommitSummary } from "../git/commits.ts";
import { rememberDeliveredCommit } from "../store/delivered_commits.ts";
import { type OperationFacts, recordOperation } from "../store/events.ts";
import { updateWorktree } from "../store/ownership.ts";
import { getWorktree, type Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import { type Receipt, type TaskRecord, writeReceipt, writeRecord } from "./records.ts";

/** What goes on record when an operation has succeeded. Plain data, so that a journal holds it. */
export interface Outcome {
  /** The command's name, for the history. */
  operation: string;
  facts?: OperationFacts;
  worktree: Pick<Worktree, "delivery"> & Partial<Worktree>;
  record?: TaskRecord;
  /** `null` frees the primary. */
  receipt?: Receipt | null;
  delivered?: CommitSummary;
}

/** May be repeated: given the same `worktree`, the history gets one event. */
export function recordOutcome(ws: Workspace, worktree: Worktree, outcome: Outcome): Worktree {
  const { operation, facts, record, receipt, delivered } = outcome;
  if (record) writeRecord(ws, worktree, record);
  if (receipt !== undefined) writeReceipt(ws, receipt);
  return ws.store.transaction(() => {
    const stored = getWorktree(ws.store, worktree.id) ?? worktree;
    const repeated = stored.revision > worktree.revision &&
      stored.delivery === outcome.worktree.delivery;
    const updated = updateWorktree(ws, worktree, outcome.worktree);
    if (delivered) rememberDeliveredCommit(ws, delivered);
    if (!repeated) recordOperation(ws, operation, updated, facts);
    return updated;
  });
}
