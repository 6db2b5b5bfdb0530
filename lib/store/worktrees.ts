import type { Workspace } from "../workspace.ts";
import type { Store } from "./store.ts";
import { Table } from "./table.ts";

/** A checkout that is being made, or is a spare, has no record yet: it belongs to no task. */
export type Lifecycle = "active" | "retiring" | "retired";
export type SetupState = "pending" | "running" | "done" | "failed";
export type DeliveryState =
  | "working"
  | "ready"
  | "previewing"
  | "detached"
  | "delivered"
  | "discarded";

/** A checkout that wt owns, or owned until it was retired. */
export interface Worktree {
  id: string;
  repositoryId: string;
  /** The folder's name. */
  name: string;
  path: string;
  /** The name of its private git directory, under `<common>/worktrees`. */
  gitDirName: string;
  /** The project's folder, relative to the checkout; "" at the root. */
  project: string;
  branch: string | null;
  /** wt made the branch, as opposed to opening one that existed. */
  createdBranch: boolean;
  /** The full name of the ref that the task started from; `null` for a bare commit. */
  baseRef: string | null;
  baseOid: string;
  task: string;
  title: string | null;
  lifecycle: Lifecycle;
  setup: SetupState;
  /** The `setup` command was started here, so `teardown` is owed. */
  setupRan: boolean;
  delivery: DeliveryState;
  /** Made from someone else's request: nothing is copied in or run until a confirmed setup. */
  foreign: boolean;
  pinned: boolean;
  ports: Record<string, number>;
  createdAt: number;
  /** Grows with each change, so that the newer of record and ownership mark is known. */
  revision: number;
}

const worktrees = new Table<Worktree>("worktrees", {
  createdBranch: "boolean",
  setupRan: "boolean",
  foreign: "boolean",
  pinned: "boolean",
  ports: "json",
});

export function getWorktree(store: Store, id: string): Worktree | undefined {
  return worktrees.select(store, "id = ?", id)[0];
}

/** The repository's worktrees that are not retired, oldest first. */
export function liveWorktrees({ store, repositoryId }: Workspace): Worktree[] {
  const where = "repositoryId = ? AND lifecycle <> 'retired' ORDER BY createdAt";
  return worktrees.select(store, where, repositoryId);
}

/** The repository's retired worktrees, newest first. */
export function retiredWorktrees({ store, repositoryId }: Workspace): Worktree[] {
  const where = "repositoryId = ? AND lifecycle = 'retired' ORDER BY createdAt DESC";
  return worktrees.select(store, where, repositoryId);
}

/** The worktrees, live or retired, that hold someone else's code. */
export function foreignWorktrees({ store, repositoryId }: Workspace): Worktree[] {
  return worktrees.select(store, 'repositoryId = ? AND "foreign"', repositoryId);
}

/** Every name that the repository's worktrees have, retired ones included. */
export function worktreeNames({ store, repositoryId }: Workspace): string[] {
  const sql = "SELECT name FROM worktrees WHERE repositoryId = ?";
  return store.all<{ name: string }>(sql, repositoryId).map(({ name }) => name);
}

/** The ports of live worktrees in every repository. */
export function reservedPorts(store: Store): Set<number> {
  const sql = "SELECT value FROM worktrees, json_each(ports) WHERE lifecycle <> 'retired'";
  return new Set(store.all<{ value: number }>(sql).map(({ value }) => value));
}

/** Writes the row alone. Use `saveWorktree` or `updateWorktree`, which keep the mark in step. */
export function putWorktreeRow(store: Store, worktree: Worktree): void {
  worktrees.put(store, worktree);
}
