import { basename, join } from "node:path";
import { linkedGitDir, listPrivateGitDirs, registeredPath } from "../git/links.ts";
import type { Git } from "../git/git.ts";
import { exists, readJsonIfIntact, writeJson } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { addConversation } from "./conversations.ts";
import { getWorktree, putWorktreeRow, type Worktree } from "./worktrees.ts";

// The ownership mark is a copy of the record in the checkout's private git directory. It goes when
// git forgets the checkout, so a later one at the same path is never taken for ours.
const MARK = "wt-owner.json";

interface Mark {
  format: 1;
  worktree: Worktree;
  /** The database that the worktree was made with. Others may have taken it in since. */
  database: string;
}

/** A path in a worktree's private git directory. wt's own files there are named `wt-*`. */
export function privatePath(ws: Workspace, worktree: Worktree, ...parts: string[]): string {
  return join(ws.repository.commonDir, "worktrees", worktree.gitDirName, ...parts);
}

/** The project's folder inside the worktree, or its root if the checkout lacks that folder. */
export function projectPath({ path, project }: Pick<Worktree, "path" | "project">): string {
  return project && exists(join(path, project)) ? join(path, project) : path;
}

/** Git inside a worktree. A foreign one may not supply hooks. */
export function gitIn(ws: Workspace, worktree: Pick<Worktree, "path" | "foreign">): Git {
  const git = ws.git.at(worktree.path);
  return worktree.foreign ? git.withoutHooks() : git;
}

/** The record in a private git directory's mark, if that is readable and of this repository. */
export function readMark(
  ws: Pick<Workspace, "repositoryId">,
  gitDir: string,
): Worktree | undefined {
  const mark = readJsonIfIntact<Mark>(join(gitDir, MARK));
  const ours = mark?.format === 1 && mark.worktree.repositoryId === ws.repositoryId &&
    mark.worktree.gitDirName === basename(gitDir);
  return ours ? mark.worktree : undefined;
}

/** The database that a worktree was made with, if that still exists. */
export function homeDatabase(ws: Workspace, worktree: Worktree): string | undefined {
  const database = readJsonIfIntact<Mark>(privatePath(ws, worktree, MARK))?.database;
  return database && exists(database) ? database : undefined;
}

/** Whether the folder at the worktree's path is still the checkout that wt made. */
export function isInPlace(ws: Workspace, worktree: Worktree): boolean {
  const gitDir = privatePath(ws, worktree);
  return linkedGitDir(worktree.path) === gitDir && readMark(ws, gitDir)?.id === worktree.id;
}

/** Stores a new or restored worktree, and marks its checkout as ours. */
export function saveWorktree(ws: Workspace, worktree: Worktree): Worktree {
  const saved = { ...worktree, revision: worktree.revision + 1 };
  const database = homeDatabase(ws, saved) ?? ws.context.databasePath;
  writeJson(privatePath(ws, saved, MARK), { format: 1, worktree: saved, database } satisfies Mark);
  putWorktreeRow(ws.store, saved);
  return saved;
}

/** The latest state of a worktree. Read it again after taking its lock. */
export function refreshWorktree(ws: Workspace, worktree: Worktree): Worktree {
  const row = getWorktree(ws.store, worktree.id) ?? worktree;
  const marked = readMark(ws, privatePath(ws, row));
  return marked?.id === row.id && marked.revision > row.revision ? marked : row;
}

/** Changes some fields and keeps whatever others changed meanwhile. */
export function updateWorktree(
  ws: Workspace,
  worktree: Worktree,
  changes: Partial<Worktree>,
): Worktree {
  return ws.store.transaction(() => {
    const current = refreshWorktree(ws, worktree);
    const updated = { ...current, ...changes };
    if (readMark(ws, privatePath(ws, updated))?.id === updated.id) return saveWorktree(ws, updated);
    updated.revision++;
    putWorktreeRow(ws.store, updated);
    return updated;
  });
}

/** Takes in what this database missed: worktrees it does not know, changes, and moves by git. */
export function catchUpWithMarks(ws: Workspace): void {
  for (const gitDir of listPrivateGitDirs(ws.repository.commonDir)) {
    const marked = readMark(ws, gitDir);
    if (!marked) continue;
    if (marked.revision > (getWorktree(ws.store, marked.id)?.revision ?? -1)) adoptMark(ws, gitDir);
    const path = registeredPath(gitDir);
    if (marked.lifecycle === "active" && path && path !== marked.path) {
      if (linkedGitDir(path) === gitDir) updateWorktree(ws, marked, { path });
    }
  }
}

function adoptMark(ws: Workspace, gitDir: string): void {
  ws.store.transaction(() => {
    const marked = readMark(ws, gitDir);
    const known = marked && getWorktree(ws.store, marked.id);
    if (!marked || (known && known.revision >= marked.revision)) return;
    putWorktreeRow(ws.store, marked);
    if (!known) addConversation(ws, marked, { request: marked.task, title: marked.title });
  });
}
