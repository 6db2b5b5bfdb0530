import { currentProject } from "../../config/settings.ts";
import { choreLogPath, runChores } from "../../journal/chores.ts";
import { isHeldByAnother, withLock } from "../../journal/locks.ts";
import { CACHE_LIMIT, cacheUsage, trimCache } from "../../provision/reuse/cache.ts";
import { diskUsage } from "../../system/trees.ts";
import type { Workspace } from "../../workspace.ts";
import { baseDirFor } from "../../worktrees/base_dir.ts";
import { isIntact, listSpares } from "../../worktrees/spares.ts";
import { findChore } from "../areas.ts";
import { dropSpare, rescueStrays } from "./drop.ts";
import { cacheBase, refillPool } from "./fill.ts";

export interface PoolStatus {
  /** The current project's `pool.spares`. */
  size: number;
  filling: boolean;
  spares: {
    path: string;
    project: string;
    commit: string;
    state: "ready" | "broken";
    /** Whether it holds dependencies. */
    installed: boolean;
    readyAt: string;
    bytes: number;
  }[];
  /** The dependency cache, which all repositories share. */
  cache: { entries: number; bytes: number; limit: number };
  log: string;
}

export async function poolStatus(ws: Workspace): Promise<PoolStatus> {
  const spares = await Promise.all(
    listSpares(ws).map(async (spare) => {
      const { path, project, commit, outputs, readyAt } = spare;
      const [intact, bytes] = await Promise.all([isIntact(ws, spare), diskUsage(ws.context, path)]);
      const state = intact ? "ready" as const : "broken" as const;
      const installed = outputs.length > 0;
      return {
        path,
        project,
        commit,
        state,
        installed,
        readyAt: new Date(readyAt).toISOString(),
        bytes,
      };
    }),
  );
  return {
    size: (await currentProject(ws)).settings.pool.spares,
    filling: isHeldByAnother(ws, "task:pool"),
    spares,
    cache: { ...cacheUsage(ws.context), limit: CACHE_LIMIT },
    log: choreLogPath(ws),
  };
}

/** Fills the current project's pool, and returns when no background work is left. */
export async function fillPool(ws: Workspace): Promise<void> {
  const { folder, settings } = await currentProject(ws);
  const pool = { project: folder, baseDir: baseDirFor(ws, settings) };
  await runChores(ws, findChore, { wait: true });
  await refillPool(ws, pool);
  if (settings.pool.spares === 0) await cacheBase(ws, pool);
  await runChores(ws, findChore, { wait: true });
}

/** Frees the repository's spares and the dependency cache. The next `wt new` starts a refill. */
export async function drainPool(ws: Workspace): Promise<{ spares: number; bytes: number }> {
  await runChores(ws, findChore, { wait: true });
  const { spares, bytes } = await drainSpares(ws);
  const cached = cacheUsage(ws.context).bytes;
  await trimCache(ws.context, 0);
  return { spares, bytes: bytes + cached };
}

export function drainSpares(ws: Workspace): Promise<{ spares: number; bytes: number }> {
  return withLock(ws, "task:pool", async (ws) => {
    const spares = listSpares(ws);
    let bytes = 0;
    for (const spare of spares) {
      bytes += await diskUsage(ws.context, spare.path);
      await dropSpare(ws, spare);
    }
    await rescueStrays(ws);
    return { spares: spares.length, bytes };
  });
}
