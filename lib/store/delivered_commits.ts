import type { CommitSummary } from "../git/commits.ts";
import type { Workspace } from "../workspace.ts";

// Commits made by `wt finish` are known by their authorship, which survives `git pull --rebase`.

export function rememberDeliveredCommit(ws: Workspace, { authorship }: CommitSummary): void {
  ws.store.run("INSERT OR IGNORE INTO deliveredCommits VALUES (?, ?)", ws.repositoryId, authorship);
}

export function isDeliveredCommit(ws: Workspace, { authorship }: CommitSummary): boolean {
  const sql = "SELECT 1 FROM deliveredCommits WHERE repositoryId = ? AND authorship = ?";
  return ws.store.get(sql, ws.repositoryId, authorship) !== undefined;
}
