import { join } from "node:path";
import type { Context } from "./context.ts";
import { Git } from "./git/git.ts";
import { type Repository, STATE_FOLDER } from "./git/repository.ts";
import type { Store } from "./store/store.ts";

/** One repository, opened for one command or request. Every operation takes one. */
export interface Workspace {
  readonly context: Context;
  readonly repository: Repository;
  /** Survives moving the repository, and differs in a copy of it. */
  readonly repositoryId: string;
  /** Runs in the primary, or in the common directory when there is none. */
  readonly git: Git;
  readonly store: Store;
  /** The locks that the caller holds, which makes `withLock` re-entrant. */
  readonly heldLocks: readonly string[];
}

/** A path in wt's own folder under the git common directory. */
export function statePath(
  { repository }: Pick<Workspace, "repository">,
  ...parts: string[]
): string {
  return join(repository.commonDir, STATE_FOLDER, ...parts);
}

/** The same workspace, deaf to Ctrl-C: for undoing a step, or ending one that cannot be undone. */
export function uninterruptible(ws: Workspace): Workspace {
  const context = { ...ws.context, signal: new AbortController().signal };
  return { ...ws, context, git: new Git(context, ws.git.cwd) };
}
