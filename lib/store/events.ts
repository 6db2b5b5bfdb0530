import type { Workspace } from "../workspace.ts";
import type { Worktree } from "./worktrees.ts";

export interface OperationFacts {
  oldOid?: string | null;
  newOid?: string | null;
  /** Further fields for `wt log --json`. Never file contents. */
  detail?: Record<string, unknown>;
}

/** Puts one of wt's own operations on record. `kind` is the command's name, such as "retire". */
export function recordOperation(
  ws: Workspace,
  kind: string,
  worktree: Worktree,
  { oldOid = null, newOid = null, detail = {} }: OperationFacts = {},
): void {
  ws.store.run(
    `INSERT INTO events
       (repositoryId, time, kind, worktreeId, worktree, branch, oldOid, newOid, detail)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[ws.repositoryId, Date.now(), kind, worktree.id, worktree.name, worktree.branch],
    ...[oldOid, newOid, JSON.stringify(detail)],
  );
}
