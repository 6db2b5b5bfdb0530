import type { Workspace } from "../workspace.ts";
import { Table } from "./table.ts";

/** A worktree that was made as one of several attempts at a task. */
export interface Racer {
  worktreeId: string;
  repositoryId: string;
  raceId: string;
  agent: string | null;
}

const racers = new Table<Racer>("racers");

export function addRacer(ws: Workspace, racer: Omit<Racer, "repositoryId">): void {
  racers.put(ws.store, { ...racer, repositoryId: ws.repositoryId });
}

export function getRacer(ws: Workspace, worktreeId: string): Racer | undefined {
  return racers.select(ws.store, "worktreeId = ?", worktreeId)[0];
}

export function deleteRacer(ws: Workspace, worktreeId: string): void {
  ws.store.run("DELETE FROM racers WHERE worktreeId = ?", worktreeId);
}
