import { loadProject } from "../config/settings.ts";
import { warn } from "../context.ts";
import { toWtError } from "../errors.ts";
import { blockedError } from "../retirement/blockers.ts";
import { blockOnIdentity } from "../retirement/standing.ts";
import { locate } from "../store/locate.ts";
import type { Workspace } from "../workspace.ts";
import { fetchOrigin } from "../worktrees/base.ts";
import { requestRefill } from "./pool/requests.ts";
import { removeWorktree, type RetirementResult } from "./retire.ts";

export interface ReleaseOptions {
  /** false skips fetching origin. */
  fetch?: boolean;
  /** End the processes that work in the checkout. */
  stopProcesses?: boolean;
}

/** Discards a worktree without a prompt, and has the pool topped up at the latest base. */
export async function releaseWorktree(
  ws: Workspace,
  query: string | undefined,
  { fetch = true, stopProcesses }: ReleaseOptions = {},
): Promise<RetirementResult> {
  const located = await locate(ws, query);
  const { worktree } = located;
  if (!worktree) throw blockedError(located.name, blockOnIdentity(ws, located));
  const result = await removeWorktree(ws, worktree, {
    mode: "discard",
    operation: "release",
    stopProcesses,
  });
  // The worktree is gone, so nothing from here on can fail the release.
  const mention = (error: unknown) => warn(ws.context, toWtError(error).message);
  if (fetch) await fetchOrigin(ws).catch(mention);
  await loadProject(ws, worktree.project).then((project) => requestRefill(ws, project))
    .catch(mention);
  return result;
}
