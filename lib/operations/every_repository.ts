import { type Context, warn } from "../context.ts";
import { toWtError } from "../errors.ts";
import { repositoryIdAt } from "../journal/identity.ts";
import { type KnownRepository, listRepositories } from "../store/repositories.ts";
import { Store } from "../store/store.ts";
import { exists } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { type OpenOptions, openWorkspace } from "./open_workspace.ts";

/** The repositories that the database knows and that are still where it last saw them. */
export function knownRepositories(context: Context): KnownRepository[] {
  using store = new Store(context.databasePath);
  return listRepositories(store).filter(({ id, commonDir }) => repositoryIdAt(commonDir) === id);
}

export function openKnownRepository(
  context: Context,
  { primary, commonDir }: KnownRepository,
  options?: OpenOptions,
): Promise<Workspace & Disposable> {
  const cwd = primary && exists(primary) ? primary : commonDir;
  return openWorkspace({ ...context, cwd }, options);
}

/** Opens the repository at the context's folder, if there is one, which makes it a known one. */
export function openIfRepository(
  context: Context,
  options?: OpenOptions,
): Promise<Workspace & Disposable | undefined> {
  return openWorkspace(context, options).catch((error) => {
    if (toWtError(error).code !== "not_a_repository") throw error;
    return undefined;
  });
}

/** Visits every known repository. One that cannot be opened is reported and passed over. */
export async function inEveryRepository<T>(
  context: Context,
  visit: (ws: Workspace) => Promise<T>,
  options?: OpenOptions,
): Promise<T[]> {
  const results: T[] = [];
  for (const repository of knownRepositories(context)) {
    using ws = await openKnownRepository(context, repository, options).catch((error) => {
      context.signal.throwIfAborted();
      warn(context, `Skipped ${repository.commonDir}: ${toWtError(error).message}`);
      return undefined;
    });
    if (ws) results.push(await visit(ws));
  }
  return results;
}
