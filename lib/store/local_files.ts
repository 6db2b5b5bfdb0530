import { readJson, writeJson } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { privatePath } from "./ownership.ts";
import type { Worktree } from "./worktrees.ts";

/** A file or link as wt copied it in. It stays listed when the task deletes it. */
export interface CopiedFile {
  /** Relative to the checkout's root. */
  path: string;
  kind: "file" | "link";
  /** Permission bits. */
  mode: number;
  size: number;
  /** Of the content, or of a link's target. `null` for a file over `DIGEST_LIMIT`. */
  sha256: string | null;
}

/** What wt put into a worktree besides git's files. None of it may enter git's object store. */
export interface LocalFiles {
  copied: CopiedFile[];
  /** The `link` folders, relative to the checkout's root. */
  linked: string[];
}

/** Larger files are not hashed, because that would slow `wt new`. Compare them with the primary. */
export const DIGEST_LIMIT = 1 << 20;

const FILE = "wt-local-files.json";

export function readLocalFiles(ws: Workspace, worktree: Worktree): LocalFiles {
  return readJson<LocalFiles>(privatePath(ws, worktree, FILE)) ?? { copied: [], linked: [] };
}

export function writeLocalFiles(ws: Workspace, worktree: Worktree, files: LocalFiles): void {
  writeJson(privatePath(ws, worktree, FILE), files);
}
