/**
 * wt as a library: the operations that the command line calls.
 *
 * ```ts
 * using ws = await openWorkspace({ cwd: "/path/to/repository" });
 * const { path } = await createWorktree(ws, { task: "add history search" });
 * ```
 *
 * @module
 */
import { processContext } from "./cli/process_context.ts";
import type { ContextOptions } from "./lib/context.ts";
import { type OpenOptions, openWorkspace as open } from "./lib/operations/open_workspace.ts";
import type { Workspace } from "./lib/workspace.ts";

export type WorkspaceOptions = Partial<ContextOptions> & OpenOptions;

/**
 * Opens the repository at `cwd`, which defaults to this process's folder. A workspace holds the
 * repository's layout and git settings as they were, so open one per job and dispose of it.
 */
export async function openWorkspace(
  options: WorkspaceOptions = {},
): Promise<Workspace & Disposable> {
  return await open(processContext(import.meta.resolve("./cli/main.ts"), options), options);
}

export type { Context, Progress } from "./lib/context.ts";
export { WtError } from "./lib/errors.ts";
export type { Workspace };
export type { Worktree } from "./lib/store/worktrees.ts";
export { locate, type Located, locateWorktree } from "./lib/store/locate.ts";

// Starting
export { type Created, type CreateOptions, createWorktree } from "./lib/operations/create.ts";
export { createFromRequest } from "./lib/operations/create_from_request.ts";
export { openCheckout } from "./lib/operations/open.ts";
export { startConversation } from "./lib/operations/add_conversation.ts";
export { type ListedCheckout, listWorktrees, worktreeStatus } from "./lib/operations/list.ts";
export type { Provisioned } from "./lib/operations/provision.ts";
export { setUpWorktree } from "./lib/operations/setup.ts";
export { startTask } from "./lib/operations/agents/start_task.ts";
export { racersWith, startRace } from "./lib/operations/agents/race.ts";
export { renameBranch } from "./lib/operations/agents/rename.ts";
export { retryNaming } from "./lib/operations/agents/naming.ts";
export { type Agent, findAgent } from "./lib/agents/catalogue.ts";

// Delivering
export { continueWork, markReady } from "./lib/operations/delivery/ready.ts";
export { diffDelta, summariseDelta } from "./lib/operations/delivery/diff.ts";
export { previewTask, undoPreview } from "./lib/operations/delivery/preview.ts";
export { checkpointTask } from "./lib/operations/delivery/checkpoint.ts";
export {
  type FinishPlan,
  planFinish,
  type ReviewedPlan,
} from "./lib/operations/delivery/finish_plan.ts";
export { finishTask } from "./lib/operations/delivery/finish.ts";
export { cleanUpDelivered } from "./lib/operations/delivery/cleanup.ts";
export { setRetention } from "./lib/operations/delivery/retention.ts";
export { beginNextIteration } from "./lib/operations/delivery/next.ts";
export { inspectRecovery } from "./lib/operations/delivery/recover.ts";
export { handOff } from "./lib/operations/delivery/hand_off.ts";
export { compareWorktrees } from "./lib/operations/agents/compare.ts";

// Putting away
export {
  applyRetirement,
  planRetirement,
  removeWorktree,
  type RetirementPlan,
  type RetirementResult,
  reviewBranches,
} from "./lib/operations/retire.ts";
export { restoreWorktree } from "./lib/operations/restore.ts";
export { restoreDeletedBranch } from "./lib/operations/restore_branch.ts";
export { listRetired } from "./lib/operations/retirement/retired.ts";
export { landedWorktrees, retirementCandidates } from "./lib/operations/retirement/candidates.ts";
export { setPinned } from "./lib/operations/retirement/pin.ts";
export { adoptCheckout } from "./lib/operations/retirement/adopt.ts";
export { archiveConversations } from "./lib/operations/retirement/conversations.ts";
export { setStorageLimit, storageUsage } from "./lib/operations/retirement/storage.ts";
export { forgetRetirements, planForgetting } from "./lib/operations/retirement/forget.ts";

// The pool
export { acquireWorktree } from "./lib/operations/acquire.ts";
export { releaseWorktree } from "./lib/operations/release.ts";
export { drainPool, fillPool, poolStatus } from "./lib/operations/pool/manage.ts";

// Upkeep
export { currentProject, type Project, type Settings } from "./lib/config/settings.ts";
export { projectCommands, trustProject } from "./lib/config/trust.ts";
export { effectiveSettings } from "./lib/operations/effective_settings.ts";
export { applyInit, planInit } from "./lib/operations/init.ts";
export { hooksStatus, installHooks, uninstallHooks } from "./lib/operations/history/hooks.ts";
export { type HistoryEvent, readLog } from "./lib/operations/history/log.ts";
export { doctor, verify } from "./lib/operations/repair/checkup.ts";
export { applyReset, planReset } from "./lib/operations/repair/reset.ts";
