import { warn } from "../context.ts";
import { failure, refusal, toWtError } from "../errors.ts";
import { withLock, worktreeLock } from "../journal/locks.ts";
import { blockedError } from "../retirement/blockers.ts";
import { stopWorkingProcesses } from "../retirement/processes.ts";
import { learnOfRetirement } from "../retirement/records.ts";
import { removeInspected } from "../retirement/removal.ts";
import { blockOnSetup } from "../retirement/standing.ts";
import type { Targets } from "../retirement/targets.ts";
import { listLocated, type Located } from "../store/locate.ts";
import { refreshWorktree, updateWorktree } from "../store/ownership.ts";
import { isUnedited, type Retirement, retirementsOf, savedFiles } from "../store/retirements.ts";
import { getWorktree, type Worktree } from "../store/worktrees.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { AREAS } from "./areas.ts";
import {
  type BranchChoices,
  type BranchOutcomes,
  deleteBranches,
  isOwnBranch,
  reviewBranches,
} from "./retirement/branches.ts";
import {
  examine,
  type Examined,
  type RemovalOptions,
  type RetirementPlan,
} from "./retirement/plan.ts";

export type { RemovalOptions, RetirementPlan };
export { reviewBranches };

export interface ApplyOptions extends BranchChoices {
  /** The command that asked, for the history. By default the mode. */
  operation?: string;
  /** Shared by several removals, so that each target is fetched once. */
  targets?: Targets;
}

export interface RetirementResult extends BranchOutcomes {
  name: string;
  path: string;
  branch: string | null;
  head: string;
  /** The retirement's id. */
  retirement: string;
  /** false if the folder was retired before, and only branches were dealt with. */
  removed: boolean;
  savedFiles: string[];
  /** The saved local files that the task made or edited. Only a restore has them now. */
  editedFiles: string[];
  setAside: string[];
}

/** Looks at what removing a checkout would do, and at what forbids it. Branches are left out. */
export async function planRetirement(
  ws: Workspace,
  located: Located,
  options: RemovalOptions,
): Promise<RetirementPlan> {
  return (await examine(ws, located, { ...options, deep: true })).plan;
}

/**
 * Carries out a confirmed plan, after checking everything again under the lock. A discard deletes
 * the branch that wt made unless `deleteBranch` is false. A branch that stays is no error.
 */
export async function applyRetirement(
  ws: Workspace,
  plan: RetirementPlan,
  options: ApplyOptions = {},
): Promise<RetirementResult> {
  if (plan.blockers.length > 0) throw blockedError(plan.name, plan.blockers);
  const worktree = getWorktree(ws.store, plan.worktreeId!);
  if (!worktree) throw outdated(plan.name, "It has been forgotten");
  return await remove(ws, worktree, { mode: plan.mode, ...plan.options, ...options }, plan);
}

/** Plans and applies without a prompt. Throws a refusal that lists the blockers. */
export function removeWorktree(
  ws: Workspace,
  worktree: Worktree,
  options: RemovalOptions & ApplyOptions,
): Promise<RetirementResult> {
  return remove(ws, worktree, options);
}

async function remove(
  ws: Workspace,
  worktree: Worktree,
  options: RemovalOptions & ApplyOptions,
  reviewed?: RetirementPlan,
): Promise<RetirementResult> {
  const { mode, operation = mode } = options;
  // A setup holds the lock for as long as it runs.
  const setup = blockOnSetup(ws, refreshWorktree(ws, worktree));
  if (setup.length > 0) throw blockedError(worktree.name, setup);
  return await withLock(ws, worktreeLock(worktree), async (ws) => {
    await learnOfRetirement(ws, refreshWorktree(ws, worktree));
    // After a review nobody is in a hurry. Otherwise the deep look is left to the background.
    const deep = reviewed !== undefined;
    const first = await check(ws, worktree, { ...options, deep }, reviewed);
    const discard = mode === "discard";
    const ownBranch = isOwnBranch(first.plan, refreshWorktree(ws, worktree));
    const choices = { ...options, deleteBranch: options.deleteBranch ?? (discard && ownBranch) };
    const plan = await reviewBranches(ws, reviewed ?? first.plan, choices, options.targets);
    let retirement: Retirement | undefined = retirementsOf(ws, worktree)[0];
    if (first.inspection) {
      // A proof takes a fetch, and much can happen during one.
      const waited = (plan.remoteBranch && !reviewed?.remoteBranch) ||
        (plan.localBranch && !reviewed?.localBranch && !discard && !plan.delivered);
      const changed = await prepare(ws, first, options) || waited;
      const last = changed
        ? await check(ws, worktree, { ...options, deep, stopProcesses: false })
        : first;
      retirement = await removeInspected(ws, last.inspection!, { operation, discard });
    }
    if (!retirement) {
      throw failure("recovery_missing", `${worktree.name} has no retirement on record`, {
        hint: "Run `wt doctor`.",
      });
    }
    const saved = savedFiles(retirement.localFiles);
    return {
      name: worktree.name,
      path: plan.path,
      branch: retirement.branch,
      head: retirement.head,
      retirement: retirement.id,
      removed: !plan.retired,
      savedFiles: saved.map(({ path }) => path),
      editedFiles: saved.filter((file) => !isUnedited(file)).map(({ path }) => path),
      setAside: retirement.setAside,
      ...await deleteBranches(ws, retirement, plan, choices),
    };
  });
}

/** Examines the worktree as it is now, and throws unless it can go as it was reviewed. */
async function check(
  ws: Workspace,
  known: Worktree,
  options: RemovalOptions & { deep: boolean },
  reviewed?: RetirementPlan,
): Promise<Examined> {
  const worktree = refreshWorktree(ws, known);
  const { id, name, path, branch } = worktree;
  const live = (await listLocated(ws)).find((located) => located.worktree?.id === id);
  const located = live ?? { kind: "worktree", name, path, branch, worktree };
  const examined = await examine(ws, located, options);
  const { plan } = examined;
  if (plan.blockers.length > 0) throw blockedError(name, plan.blockers);
  const difference = reviewed && differenceBetween(reviewed, plan);
  if (difference) throw outdated(name, difference);
  return examined;
}

function differenceBetween(reviewed: RetirementPlan, now: RetirementPlan): string | undefined {
  if (now.lastRetirement !== reviewed.lastRetirement || now.retired !== reviewed.retired) {
    return "Another command has retired or restored it";
  }
  if (now.head !== reviewed.head || now.branch !== reviewed.branch) return "Its HEAD has moved";
  if (reviewed.delivered && !now.delivered) return "It no longer equals what was delivered";
  const seen = new Set([...reviewed.changes, ...reviewed.setAside]);
  const unseen = [...now.changes, ...now.setAside].find((path) => !seen.has(path));
  return unseen && `${unseen} is new or changed`;
}

function outdated(name: string, difference: string): Error {
  return refusal("stale_plan", `${name} has changed since the review`, {
    evidence: [difference],
    hint: "Run the command again, to review it as it is now.",
  });
}

/** Runs what must precede the last check. Says whether that may have changed the checkout. */
async function prepare(
  ws: Workspace,
  { inspection }: Examined,
  { mode }: RemovalOptions,
): Promise<boolean> {
  const { worktree, processes, tearDown, present } = inspection!;
  for (const area of AREAS) await area.beforeRemoval?.(ws, worktree, mode);
  if (processes.length > 0) await stopWorkingProcesses(ws.context, worktree.path);
  if (!present && worktree.setupRan) {
    warn(ws.context, `The folder of ${worktree.name} is gone, so no teardown can run`);
  }
  if (tearDown) {
    const { runProjectCommand } = await import("../provision/commands.ts");
    await runProjectCommand(ws, worktree, tearDown, "teardown").catch((cause) => {
      const { kind, code, message, evidence, details } = toWtError(cause);
      if (kind === "interrupted") throw cause;
      const hint = `Fix the cause, then run \`wt ${mode} ${shellQuote(worktree.name)}\` again.`;
      throw failure(code, message, {
        evidence: [...evidence, "The checkout is kept."],
        hint,
        details,
      });
    });
    // Should the checkout stay after all, it needs a new setup and no second teardown.
    updateWorktree(ws, worktree, { setupRan: false, setup: "pending" });
  }
  return processes.length > 0 || refreshWorktree(ws, worktree).revision !== worktree.revision;
}
