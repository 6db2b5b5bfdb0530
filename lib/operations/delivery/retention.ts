import {
  expiredRetentions,
  readRecord,
  type TaskRecord,
  writeRecord,
} from "../../delivery/records.ts";
import type { Chore } from "../../journal/chores.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { recordOperation } from "../../store/events.ts";
import { refreshWorktree } from "../../store/ownership.ts";
import { getWorktree, type Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { type Cleanup, cleanUpDelivered, requireDelivered } from "./cleanup.ts";
import { withTask } from "./task.ts";

/** How long to keep a delivered worktree: milliseconds from now, or until the user removes it. */
export type Retention = number | "manual";

export function retentionFrom(retain: Retention | undefined): TaskRecord["retention"] {
  if (retain === undefined) return;
  return { until: retain === "manual" ? null : new Date(Date.now() + retain).toISOString() };
}

/** Changes how long a delivered worktree is kept. */
export function setRetention(ws: Workspace, target: Worktree, retain: Retention): Promise<Cleanup> {
  return withTask(ws, target, (ws, worktree) => {
    requireDelivered(worktree);
    const retention = retentionFrom(retain)!;
    writeRecord(ws, worktree, { deliveries: readRecord(ws, worktree).deliveries, retention });
    recordOperation(ws, "retain", worktree, { detail: retention });
    return Promise.resolve({ status: "retained", ...retention });
  });
}

/** Cleans up once. If a safety check objects, the task shows `cleanup_pending`. */
export const endRetention: Chore<string> = (ws, id) =>
  withLock(ws, worktreeLock({ id }), async (ws) => {
    if (!expiredRetentions(ws).includes(id)) return;
    const known = getWorktree(ws.store, id);
    const worktree = known && refreshWorktree(ws, known);
    if (worktree?.lifecycle === "active" && worktree.delivery === "delivered") {
      await cleanUpDelivered({ ...ws, git: ws.git.offline() }, worktree);
    } else {
      writeRecord(ws, { id }, { ...readRecord(ws, { id }), retention: undefined });
    }
  });
