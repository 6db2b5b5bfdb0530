import { addConversation, conversationsIn } from "../store/conversations.ts";
import { privatePath, readMark } from "../store/ownership.ts";
import {
  getRetirement,
  insertRetirement,
  type LocalFileFate,
  type Retirement,
} from "../store/retirements.ts";
import { hasContent, putContent } from "../store/saved_contents.ts";
import { getWorktree, putWorktreeRow, type Worktree } from "../store/worktrees.ts";
import { listFolder, makePrivateFolder, readJsonIfIntact, writeJson } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { retirementPath, retirementsFolder } from "./layout.ts";
import { fileInfo, readLocalFile } from "./local_backup.ts";

// Each retirement's record is also a file in the repository, which no push publishes. Only the
// contents of saved local files live in the database alone.

export function writeRecord(ws: Workspace, retirement: Retirement): void {
  makePrivateFolder(retirementPath(ws, retirement.id));
  writeJson(retirementPath(ws, retirement.id, "record.json"), retirement);
}

/** The readable records, oldest first. */
export function recordsOnDisk(ws: Workspace): Retirement[] {
  return listFolder(retirementsFolder(ws.repository.commonDir)).flatMap(({ name }) =>
    readJsonIfIntact<Retirement>(retirementPath(ws, name, "record.json")) ?? []
  ).sort((a, b) => a.retiredAt - b.retiredAt);
}

/** Retiring changed the worktree's record twice more, and a restore must count on from there. */
function retiredRow({ worktree }: Retirement): Worktree {
  return { ...worktree, revision: worktree.revision + 2 };
}

/**
 * A worktree that was retired through another database looks deleted by hand in this one.
 * Retiring it again would hide the real retirement behind an empty one, and a restore would take
 * an older one.
 */
export async function learnOfRetirement(ws: Workspace, worktree: Worktree): Promise<void> {
  const { id, lifecycle, revision } = worktree;
  if (readMark(ws, privatePath(ws, worktree))?.id === id) return;
  const record = recordsOnDisk(ws).findLast((record) => record.worktree.id === id);
  if (!record) return;
  const unheardOf = lifecycle === "retired"
    ? !getRetirement(ws, record.id)
    : retiredRow(record).revision > revision;
  if (unheardOf) await rebuildRetirement(ws, record);
}

/** Enters a record from disk into a database that lacks it. */
export async function rebuildRetirement(ws: Workspace, record: Retirement): Promise<void> {
  const { primary } = ws.repository;
  const contents = new Map<string, Uint8Array>();
  const localFiles: LocalFileFate[] = [];
  for (const file of record.localFiles) {
    const { path, copied } = file;
    if (file.fate === "saved" && !hasContent(ws.store, file.sha256)) {
      const alike = primary && fileInfo(primary, path)?.size === file.size;
      const twin = alike ? await readLocalFile(primary, path) : undefined;
      if (twin?.sha256 !== file.sha256) {
        localFiles.push({ path, copied, fate: "lost" });
        continue;
      }
      contents.set(file.sha256, twin.bytes);
    }
    localFiles.push(file);
  }
  ws.store.transaction(() => {
    if (!getRetirement(ws, record.id)) {
      for (const [sha256, bytes] of contents) putContent(ws.store, sha256, bytes);
      insertRetirement(ws, { ...record, localFiles });
    }
    const worktree = retiredRow(record);
    const row = getWorktree(ws.store, worktree.id);
    const restored = row && readMark(ws, privatePath(ws, row))?.id === row.id;
    if (restored || (row && row.revision >= worktree.revision)) return;
    putWorktreeRow(ws.store, worktree);
    if (conversationsIn(ws, worktree).length > 0) return;
    addConversation(ws, worktree, { request: worktree.task, title: worktree.title });
  });
}
