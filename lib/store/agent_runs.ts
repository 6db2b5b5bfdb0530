import type { Workspace } from "../workspace.ts";
import type { ConversationHome } from "./conversations.ts";
import { Table } from "./table.ts";

/** A tmux pane, and the socket of its server. */
export interface Pane {
  socket: string;
  id: string;
}

/** One start of an agent. Whether it still runs is told by its lock, not by this record. */
export interface AgentRun {
  id: string;
  repositoryId: string;
  /** See `checkoutKey`. */
  checkout: string;
  agent: string;
  /** Set when wt opened a window for it. */
  pane: Pane | null;
  /** Set for a headless run. */
  log: string | null;
  startedAt: number;
  exitCode: number | null;
}

const runs = new Table<AgentRun>("agentRuns", { pane: "json" });

/** A worktree's id, or the path of a checkout that wt does not own. */
export function checkoutKey({ id, path }: ConversationHome): string {
  return id ?? path;
}

export function putAgentRun(ws: Workspace, run: AgentRun): void {
  runs.put(ws.store, run);
}

export function endAgentRun(ws: Workspace, id: string, exitCode: number): void {
  ws.store.run("UPDATE agentRuns SET exitCode = ? WHERE id = ?", exitCode, id);
}

/** A checkout's runs, oldest first. */
export function agentRunsIn(ws: Workspace, home: ConversationHome): AgentRun[] {
  const where = "repositoryId = ? AND checkout = ? ORDER BY startedAt";
  return runs.select(ws.store, where, ws.repositoryId, checkoutKey(home));
}

export function deleteAgentRuns(ws: Workspace, worktreeId: string): void {
  const sql = "DELETE FROM agentRuns WHERE repositoryId = ? AND checkout = ?";
  ws.store.run(sql, ws.repositoryId, worktreeId);
}
