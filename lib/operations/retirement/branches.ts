import {
  type BranchOutcome,
  deleteLocalBranch,
  deleteRemoteBranch,
} from "../../retirement/branch_deletion.ts";
import { reviewLocalBranch, reviewRemoteBranch } from "../../retirement/branch_review.ts";
import { Targets } from "../../retirement/targets.ts";
import { upstreamOf } from "../../retirement/upstream.ts";
import { getRetirement, type Retirement } from "../../store/retirements.ts";
import { getWorktree, type Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import type { RetirementPlan } from "./plan.ts";

export interface BranchChoices {
  deleteBranch?: boolean;
  deleteRemote?: boolean;
}

export interface BranchOutcomes {
  /** `null` where no deletion was asked for, or there is no such branch to speak of. */
  localBranch: BranchOutcome | null;
  remoteBranch: BranchOutcome | null;
}

/** Adds to a plan whether the chosen branches may be deleted. Targets are fetched as needed. */
export async function reviewBranches(
  ws: Workspace,
  plan: RetirementPlan,
  { deleteBranch, deleteRemote }: BranchChoices,
  targets: Targets = new Targets(),
): Promise<RetirementPlan> {
  const { branch, head, worktreeId, lastRetirement } = plan;
  const worktree = worktreeId && getWorktree(ws.store, worktreeId);
  if (!worktree || !branch || !head) return { ...plan, localBranch: null, remoteBranch: null };
  const last = plan.retired && lastRetirement ? getRetirement(ws, lastRetirement) : undefined;
  const subject = { worktree, branch, head, upstream: last?.upstream ?? upstreamOf(ws, branch) };
  let { localBranch, remoteBranch } = plan;
  if (deleteBranch && localBranch === undefined) {
    const waiver = waiverFor(plan, worktree);
    localBranch = await reviewLocalBranch(ws, subject, targets, waiver);
    // A waiver speaks for the final commit only.
    if (waiver && localBranch.oid && localBranch.oid !== head) {
      localBranch = await reviewLocalBranch(ws, subject, targets);
    }
  }
  if (deleteRemote && remoteBranch === undefined) {
    remoteBranch = await reviewRemoteBranch(ws, subject, targets);
  }
  return { ...plan, localBranch, remoteBranch };
}

/** Whether the plan's branch is the one that wt made for the worktree. */
export function isOwnBranch(plan: RetirementPlan, worktree: Worktree | undefined): boolean {
  return worktree?.createdBranch === true && plan.branch === worktree.branch;
}

function waiverFor(plan: RetirementPlan, worktree: Worktree): string | undefined {
  if (!isOwnBranch(plan, worktree)) return;
  if (plan.mode === "discard") return "wt made it, and the retirement keeps its commits";
  if (plan.delivered) return "its content was delivered";
}

/** The remote goes first, while the local branch's settings still say where it is published. */
export async function deleteBranches(
  ws: Workspace,
  retirement: Retirement,
  { localBranch: local, remoteBranch: remote }: RetirementPlan,
  { deleteBranch, deleteRemote }: BranchChoices,
): Promise<BranchOutcomes> {
  return {
    remoteBranch: deleteRemote && remote ? await deleteRemoteBranch(ws, retirement, remote) : null,
    localBranch: deleteBranch && local ? await deleteLocalBranch(ws, retirement, local) : null,
  };
}
