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

export type { Progress } from "./lib/context.ts";
export { WtError } from "./lib/errors.ts";
export type { Workspace };
export type { Worktree } from "./lib/store/worktrees.ts";
export { locate, type Located, locateWorktree } from "./lib/store/locate.ts";

export { type Created, type CreateOptions, createWorktree } from "./lib/operations/create.ts";
export { createFromRequest } from "./lib/operations/create_from_request.ts";
export { openCheckout } from "./lib/operations/open.ts";
export { startConversation } from "./lib/operations/add_conversation.ts";
export { type ListedCheckout, listWorktrees, worktreeStatus } from "./lib/operations/list.ts";
export { setUpWorktree } from "./lib/operations/setup.ts";
export { currentProject, type Project, type Settings } from "./lib/config/settings.ts";
export { projectCommands, trustProject } from "./lib/config/trust.ts";
