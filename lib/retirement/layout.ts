import { dirname, join } from "node:path";
import type { Retirement } from "../store/retirements.ts";
import { listFolder, readJsonIfIntact } from "../system/files.ts";
import { statePath, type Workspace } from "../workspace.ts";

// Where a retirement keeps its things. Nothing here stores the path of the git directory.

export const ANCHORS = "refs/wt/retired";

export function anchorRef(retirementId: string, name: string): string {
  return `${ANCHORS}/${retirementId}/${name}`;
}

/** Holds `record.json`, which outlives the database, and the set-aside `files` and `git` files. */
export function retirementPath(ws: Workspace, id: string, ...parts: string[]): string {
  return join(retirementsFolder(ws.repository.commonDir), id, ...parts);
}

export function retirementsFolder(commonDir: string): string {
  return join(commonDir, "wt-state", "retirements");
}

/** The removed folder, until it is verified and deleted. */
export function trashPath({ id, worktree }: Retirement): string {
  return join(dirname(worktree.path), `.wt-trash-${id}`);
}

/** As deep as `worktrees/<name>`, so that git still finds the repository from it. */
export function removedGitDir(ws: Workspace, id: string): string {
  return statePath(ws, `removed-${id}`);
}

/** A removed folder that is not deleted yet. */
export interface Cleanup {
  retirement: Retirement;
  links: string[];
  submodules: { path: string; gitDir: string }[];
  /** Nothing in it is unaccounted for, so deletion has begun. */
  verified?: boolean;
  /** Why it stays. A `busy` one is looked at again later. */
  kept?: { reason: string; paths: string[]; busy: boolean; at: number };
}

export function cleanupPath(ws: Workspace, id: string): string {
  return statePath(ws, "cleanups", `${id}.json`);
}

export function listCleanups(ws: Workspace): Cleanup[] {
  return listFolder(statePath(ws, "cleanups")).filter(({ name }) => name.endsWith(".json"))
    .flatMap(({ name }) => readJsonIfIntact<Cleanup>(statePath(ws, "cleanups", name)) ?? []);
}
