import type { Workspace } from "../workspace.ts";

/** The text of the commands that the user last trusted in a project. */
export function trustedCommands(ws: Workspace, project: string): string | undefined {
  const sql = "SELECT commands FROM trust WHERE repositoryId = ? AND project = ?";
  return ws.store.get<{ commands: string }>(sql, ws.repositoryId, project)?.commands;
}

export function storeTrust(ws: Workspace, project: string, commands: string): void {
  ws.store.run("INSERT OR REPLACE INTO trust VALUES (?, ?, ?)", ws.repositoryId, project, commands);
}
