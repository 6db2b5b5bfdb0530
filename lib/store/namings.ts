import type { Workspace } from "../workspace.ts";
import { Table } from "./table.ts";

/** A command that answers one prompt, with its tools off. */
export interface NamingProvider {
  /** It gets the prompt in place of `{prompt}`, or else on stdin. */
  command: string[];
  env?: Record<string, string>;
  /** Settings files, written into the empty folder that it runs in. */
  files?: Record<string, string>;
}

export interface Suggestion {
  branch: string;
  title: string;
}

export type NamingStatus =
  | "pending"
  /** Waiting for setup to succeed. */
  | "suggested"
  | "applied"
  /** The branch has become the user's, and keeps its name. */
  | "kept"
  | "generation_failed"
  | "git_failed";

/** The request for a better name that a worktree was made with. */
export interface Naming {
  worktreeId: string;
  repositoryId: string;
  /** Racers have the same one, and share the answer. */
  requestId: string;
  provider: NamingProvider;
  /** The generated name, which is the only one that may be replaced. */
  branch: string;
  prefix: string;
  status: NamingStatus;
  /** How many attempts have ended. */
  attempts: number;
  suggestion: Suggestion | null;
  /** Why it failed, or was kept. */
  reason: string | null;
}

const namings = new Table<Naming>("namings", { provider: "json", suggestion: "json" });

export function putNaming(ws: Workspace, naming: Naming): void {
  namings.put(ws.store, naming);
}

export function getNaming(ws: Workspace, worktreeId: string): Naming | undefined {
  return namings.select(ws.store, "worktreeId = ?", worktreeId)[0];
}

/** Whether nothing more will come of the request. */
export function isSettled({ status }: Naming): boolean {
  return status === "applied" || status === "kept";
}

/** Changes a request that is still open. A settled one stays as it is. */
export function updateNaming(ws: Workspace, worktreeId: string, changes: Partial<Naming>): void {
  ws.store.transaction(() => {
    const naming = getNaming(ws, worktreeId);
    if (naming && !isSettled(naming)) putNaming(ws, { ...naming, ...changes });
  });
}

export function namingsOfRequest(ws: Workspace, requestId: string): Naming[] {
  return namings.select(ws.store, "repositoryId = ? AND requestId = ?", ws.repositoryId, requestId);
}

export function deleteNaming(ws: Workspace, worktreeId: string): void {
  ws.store.run("DELETE FROM namings WHERE worktreeId = ?", worktreeId);
}
