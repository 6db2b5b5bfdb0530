import type { Workspace } from "../workspace.ts";
import type { CopiedFile } from "./local_files.ts";
import { Table } from "./table.ts";
import type { Worktree } from "./worktrees.ts";

/** What became of an included file. `copied` is how wt copied it in, if it did. */
export type LocalFileFate =
  & { path: string; copied: CopiedFile | null }
  & (
    | { fate: "saved"; kind: CopiedFile["kind"]; mode: number; size: number; sha256: string }
    /**
     * `shared` files were too many or too large to save, and equal to the primary's.
     * `lost` ones were saved in a database that this record was rebuilt without.
     */
    | { fate: "absent" | "shared" | "aside" | "lost" }
  );

export type SavedFile = Extract<LocalFileFate, { fate: "saved" }>;

/** A tracked path that differed from the final commit. */
export interface Change {
  path: string;
  /** Porcelain's two letters. */
  code: string;
  /** The index bit that hid the change from `git status`. */
  hiddenBy?: "assume-unchanged" | "skip-worktree";
}

export interface RemoteBranch {
  remote: string;
  branch: string;
}

/** The immutable record of one removal. Paths are relative to the checkout. */
export interface Retirement {
  id: string;
  retiredAt: number;
  /** The command that asked: "retire", "discard", "finish" and so on. */
  operation: string;
  /** The worktree as it is once retired. */
  worktree: Worktree;
  head: string;
  /** The branch that was checked out, and the one that it tracked. */
  branch: string | null;
  upstream: RemoteBranch | null;
  /** The checkout's content was exactly what had been delivered. */
  delivered: boolean;
  /** A commit of the index, when that differed from `head`. */
  staged: string | null;
  /** Ignored files that were staged. They are set aside, and left out of `staged`. */
  stagedIgnored: string[];
  changes: Change[];
  /** Modes by path, where git was told to pass over a change of mode. */
  modes: Record<string, number>;
  /** Tracked paths that were deleted from the folder. */
  deleted: string[];
  /** Oids by name, for `refs/worktree/*` and its kin. */
  privateRefs: Record<string, string>;
  /** Oids by name, for the refs under `refs/wt/` that keep all of this from gc. */
  anchors: Record<string, string>;
  localFiles: LocalFileFate[];
  /** What was moved into the retirement's folder, from the checkout and its git directory. */
  setAside: string[];
  gitFiles: string[];
  /** All that was moved from the checkout is a copy of delivered work. */
  onlyDelivered: boolean;
  /** The generated paths, which were deleted. */
  generated: string[];
}

interface Row {
  id: string;
  repositoryId: string;
  worktreeId: string;
  retiredAt: number;
  record: Retirement;
}

const rows = new Table<Row>("retirements", { record: "json" });

export function savedFiles(files: readonly LocalFileFate[]): SavedFile[] {
  return files.filter((file) => file.fate === "saved");
}

/** Whether a file is still as wt copied it in. */
export function isUnedited({ copied, kind, mode, sha256 }: SavedFile): boolean {
  return copied?.sha256 === sha256 && copied.kind === kind && copied.mode === mode;
}

export function insertRetirement({ store, repositoryId }: Workspace, record: Retirement): void {
  const { id, worktree, retiredAt, localFiles } = record;
  store.transaction(() => {
    const values = [id, repositoryId, worktree.id, retiredAt, JSON.stringify(record)];
    store.run("INSERT INTO retirements VALUES (?, ?, ?, ?, ?)", ...values);
    for (const { sha256 } of savedFiles(localFiles)) {
      store.run("INSERT OR IGNORE INTO retirementContents VALUES (?, ?)", id, sha256);
    }
  });
}

export function getRetirement({ store }: Workspace, id: string): Retirement | undefined {
  return rows.select(store, "id = ?", id)[0]?.record;
}

/** A worktree's retirements, newest first. It has several if it was restored in between. */
export function retirementsOf({ store }: Workspace, { id }: { id: string }): Retirement[] {
  return rows.select(store, "worktreeId = ? ORDER BY retiredAt DESC", id).map((row) => row.record);
}

/** The repository's retirements, newest first. */
export function listRetirements(
  { store, repositoryId }: Pick<Workspace, "store" | "repositoryId">,
): Retirement[] {
  const where = "repositoryId = ? ORDER BY retiredAt DESC";
  return rows.select(store, where, repositoryId).map((row) => row.record);
}

export function deleteRetirement({ store }: Pick<Workspace, "store">, id: string): void {
  store.transaction(() => {
    store.run("DELETE FROM retirementContents WHERE retirementId = ?", id);
    store.run("DELETE FROM retirements WHERE id = ?", id);
  });
}

/** Drops a retired worktree's record and conversations, which frees its name. */
export function deleteRetiredWorktree({ store }: Pick<Workspace, "store">, id: string): void {
  store.transaction(() => {
    if (!store.run("DELETE FROM worktrees WHERE id = ? AND lifecycle = 'retired'", id)) return;
    store.run("DELETE FROM conversations WHERE worktreeId = ?", id);
    store.run("DELETE FROM landedVerdicts WHERE worktreeId = ?", id);
  });
}
