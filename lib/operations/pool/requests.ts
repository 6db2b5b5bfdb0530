import { dirname } from "node:path";
import type { Project } from "../../config/settings.ts";
import { inform } from "../../context.ts";
import { requestChore } from "../../journal/chores.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { exists } from "../../system/files.ts";
import { plural, sha256 } from "../../system/text.ts";
import { statePath, type Workspace } from "../../workspace.ts";
import { baseDirFor } from "../../worktrees/base_dir.ts";
import { listSpares } from "../../worktrees/spares.ts";

/** Which pool a chore is about. */
export interface PoolRequest {
  project: string;
  baseDir: string;
}

export type CachingRequest = PoolRequest & { commit: string };

/** Has the project's pool brought to its size in the background. */
export async function requestRefill(ws: Workspace, { folder, settings }: Project): Promise<void> {
  const { spares } = settings.pool;
  if (spares === 0 && !listSpares(ws).some(({ project }) => project === folder)) return;
  const request: PoolRequest = { project: folder, baseDir: baseDirFor(ws, settings) };
  requestChore(ws, "refill", (await sha256(folder)).slice(0, 12), request);
  const told = statePath(ws, "told-of-pool");
  if (spares === 0 || exists(told)) return;
  Deno.writeTextFileSync(told, "");
  const kept = plural(spares, "spare worktree");
  inform(ws.context, `Keeping ${kept} ready in the background; see \`wt pool status\``);
}

/** Has the dependencies of a worktree's base put in the cache, where no spare will do that. */
export function requestCaching(ws: Workspace, project: Project, worktree: Worktree): void {
  if (project.settings.pool.spares > 0) return;
  const { baseOid: commit, path } = worktree;
  const request: CachingRequest = { project: project.folder, baseDir: dirname(path), commit };
  requestChore(ws, "cache", commit, request);
}
