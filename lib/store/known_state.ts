import type { Workspace } from "../workspace.ts";
import { Table } from "./table.ts";

// What one database last knew of a repository. An event is a change to this state, made in the
// same transaction, so hearing of a change twice records it once.

export interface Cursor {
  /** When this database began to watch. */
  since: number;
  /** How many bytes of each spool file have been taken in. */
  offsets: Record<string, number>;
  /** The `branch.*` settings and the number of branches, as of the last comparison with git. */
  upstreamSettings: string;
  branchCount: number;
}

export interface KnownBranch {
  name: string;
  oid: string;
  /** The tracked ref's full name, and its commit if it exists. */
  upstream: string | null;
  upstreamOid: string | null;
  /** The last worktree that had the branch as its own. */
  worktreeId: string | null;
}

export interface KnownHead {
  /** The private git directory's name; "" for the main checkout. */
  checkout: string;
  branch: string | null;
  oid: string | null;
  /** The hook told us, as opposed to a comparison. */
  reported: boolean;
}

type Scoped<Row> = Row & { repositoryId: string };

const cursors = new Table<Scoped<Cursor>>("historyCursors", { offsets: "json" });
const branches = new Table<Scoped<KnownBranch>>("knownBranches");
const heads = new Table<Scoped<KnownHead>>("knownHeads", { reported: "boolean" });

export function getCursor({ store, repositoryId }: Workspace): Cursor | undefined {
  return cursors.select(store, "repositoryId = ?", repositoryId)[0];
}

export function putCursor({ store, repositoryId }: Workspace, cursor: Cursor): void {
  cursors.put(store, { ...cursor, repositoryId });
}

export function knownBranches({ store, repositoryId }: Workspace): Map<string, KnownBranch> {
  const rows = branches.select(store, "repositoryId = ?", repositoryId);
  return new Map(rows.map((branch) => [branch.name, branch]));
}

export function knownBranch(ws: Workspace, name: string): KnownBranch | undefined {
  return branches.select(ws.store, "repositoryId = ? AND name = ?", ws.repositoryId, name)[0];
}

export function branchesTracking({ store, repositoryId }: Workspace, ref: string): KnownBranch[] {
  const sql = `SELECT * FROM knownBranches INDEXED BY knownBranchesByUpstream
               WHERE repositoryId = ? AND upstream = ?`;
  return store.all(sql, repositoryId, ref);
}

export function putKnownBranch({ store, repositoryId }: Workspace, branch: KnownBranch): void {
  branches.put(store, { ...branch, repositoryId });
}

export function deleteKnownBranch({ store, repositoryId }: Workspace, name: string): void {
  store.run("DELETE FROM knownBranches WHERE repositoryId = ? AND name = ?", repositoryId, name);
}

export function knownHeads({ store, repositoryId }: Workspace): Map<string, KnownHead> {
  const rows = heads.select(store, "repositoryId = ?", repositoryId);
  return new Map(rows.map((head) => [head.checkout, head]));
}

export function putKnownHead({ store, repositoryId }: Workspace, head: KnownHead): void {
  heads.put(store, { ...head, repositoryId });
}

export function deleteKnownHead({ store, repositoryId }: Workspace, checkout: string): void {
  const sql = "DELETE FROM knownHeads WHERE repositoryId = ? AND checkout = ?";
  store.run(sql, repositoryId, checkout);
}

/** Notes a rename's reflog entry, and says whether it is new. */
export function noteRename({ store, repositoryId }: Workspace, entry: string): boolean {
  return store.run("INSERT OR IGNORE INTO knownRenames VALUES (?, ?)", repositoryId, entry) > 0;
}

/** The names that branches tied to this worktree have now. */
export function branchesOf({ store, repositoryId }: Workspace, worktreeId: string): string[] {
  const sql = "SELECT name FROM knownBranches WHERE repositoryId = ? AND worktreeId = ?";
  return store.all<{ name: string }>(sql, repositoryId, worktreeId).map(({ name }) => name);
}
