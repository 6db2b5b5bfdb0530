import { cleanupPending, type Condition } from "../../delivery/codes.ts";
import { command } from "../../delivery/machine.ts";
import {
  expiredRetentions,
  readRecord,
  type TaskRecord,
  writeRecord,
} from "../../delivery/records.ts";
import { refusal, toWtError } from "../../errors.ts";
import type { Chore } from "../../journal/chores.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { recordOperation } from "../../store/events.ts";
import { refreshWorktree } from "../../store/ownership.ts";
import { getWorktree, type Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import type { Notice } from "../area.ts";
import { removeWorktree, type RetirementResult } from "../retire.ts";
import { withTask } from "./task.ts";

/** How long to keep a delivered worktree: milliseconds from now, or until the user removes it. */
export type Retention = number | "manual";

/** What became of a delivered worktree. */
export type Cleanup =
  | ({ status: "retired" } & Pick<RetirementResult, "localBranch">)
  | { status: "retained"; until: string | null }
  | ({ status: "pending"; evidence: string[] } & Condition);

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

/** Retires a delivered worktree and its branch. What stops that is returned, and put on record. */
export function cleanUpDelivered(ws: Workspace, target: Worktree): Promise<Cleanup> {
  return withTask(ws, target, async (ws, worktree) => {
    requireDelivered(worktree);
    const { deliveries } = readRecord(ws, worktree);
    try {
      // A branch that wt did not make is the user's to delete.
      const options = { mode: "retire", deleteBranch: worktree.createdBranch } as const;
      const { localBranch } = await removeWorktree(ws, worktree, options);
      writeRecord(ws, worktree, { deliveries });
      return { status: "retired", localBranch };
    } catch (error) {
      const { kind, message, evidence, hint, details } = toWtError(error);
      const cleanupFault = (details.blockers as Notice[] | undefined)?.[0]?.message ?? message;
      if (kind !== "interrupted") writeRecord(ws, worktree, { deliveries, cleanupFault });
      const condition = cleanupPending(worktree, cleanupFault);
      return { status: "pending", ...condition, evidence: [...evidence, ...hint ? [hint] : []] };
    }
  });
}

function requireDelivered(worktree: Worktree): void {
  if (worktree.delivery === "delivered") return;
  throw refusal("wrong_state", `${worktree.name} is not delivered`, {
    hint: `Run ${command("finish", worktree)} first.`,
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
