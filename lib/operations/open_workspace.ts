import { type Context, warn } from "../context.ts";
import { Git } from "../git/git.ts";
import { excludePaths } from "../git/ignore.ts";
import { discoverRepository } from "../git/repository.ts";
import { reviveChores } from "../journal/chores.ts";
import { identifyRepository } from "../journal/identity.ts";
import { resumeIntents } from "../journal/intents.ts";
import { catchUpWithMarks } from "../store/ownership.ts";
import { rememberRepository } from "../store/repositories.ts";
import { Store } from "../store/store.ts";
import { realPath } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { pathInCheckout } from "../worktrees/base_dir.ts";

export interface OpenOptions {
  /**
   * false skips resuming abandoned operations and catching up with git: for commands that must
   * be instant, or must look without changing anything.
   */
  upkeep?: boolean;
}

/** Opens the repository at the context's folder. Dispose of the result when done. */
export async function openWorkspace(
  context: Context,
  { upkeep = true }: OpenOptions = {},
): Promise<Workspace & Disposable> {
  const repository = await discoverRepository(context);
  const { name, commonDir, primary } = repository;
  const store = new Store(context.databasePath);
  try {
    const repositoryId = identifyRepository(repository);
    const git = new Git(context, primary ?? commonDir);
    const ws = { context, repository, repositoryId, git, store, heldLocks: [] };
    rememberRepository(store, { id: repositoryId, name, commonDir, primary: primary ?? null });
    hideDatabase(ws);
    catchUpWithMarks(ws);
    if (upkeep) await catchUp(ws);
    return { ...ws, [Symbol.dispose]: () => store[Symbol.dispose]() };
  } catch (error) {
    store[Symbol.dispose]();
    throw error;
  }
}

async function catchUp(ws: Workspace): Promise<void> {
  const { AREAS, findResumer } = await import("./areas.ts");
  for (const { intent, error } of await resumeIntents(ws, findResumer)) {
    warn(ws.context, `An interrupted ${intent.kind} needs \`wt doctor\`: ${error.message}`);
  }
  for (const area of AREAS) await area.catchUp?.(ws);
  reviveChores(ws);
}

/** The database holds secrets, so one inside a checkout must not be committed by accident. */
function hideDatabase(ws: Workspace): void {
  const path = pathInCheckout(ws, realPath(ws.context.databasePath));
  if (!path) return;
  excludePaths(
    ws.repository.commonDir,
    ["", "-wal", "-shm", "-lock", ".damaged"].map((end) => path + end),
  );
}
