import { basename, dirname, join } from "node:path";
import { step } from "../context.ts";
import { usageError } from "../errors.ts";
import { detachHead, registerCheckout, writeCheckout } from "../git/checkouts.ts";
import { linkedGitDir, listPrivateGitDirs } from "../git/links.ts";
import { excludePaths, trackedUnder } from "../git/ignore.ts";
import { withLock } from "../journal/locks.ts";
import { exists, isWithin, removeTree } from "../system/files.ts";
import { newId } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { pathInCheckout } from "./base_dir.ts";

// Every checkout is written under a hidden name beside its final place, and renamed when whole.
// Nobody has been told of a staged folder, so deleting one never costs work.

export function newStagingPath(baseDir: string): string {
  return join(baseDir, `.wt-${newId()}`);
}

export function isStagingPath(path: string): boolean {
  return /^\.wt-[0-9a-f]{12}$/.test(basename(path));
}

/** The private git directory that git named after a staged folder. */
export function stagedGitDir(ws: Workspace, staged: string): string | undefined {
  const token = basename(staged).slice(1);
  return listPrivateGitDirs(ws.repository.commonDir).find((gitDir) => gitDir.endsWith(token));
}

/** Makes a detached checkout of a commit at a staging path. */
export async function stageCheckout(ws: Workspace, staged: string, commit: string): Promise<void> {
  const { config } = ws.repository;
  await withLock(ws, "repository", async (ws) => {
    const nested = pathInCheckout(ws, dirname(staged));
    if (nested) await hideBaseDir(ws, nested);
    await registerCheckout(ws.git, staged, commit);
  });
  await step(ws.context, "Checking out", () => writeCheckout(ws.git.at(staged), commit, config));
}

/** Keeps worktrees that lie inside a checkout out of its `git status`. */
async function hideBaseDir(ws: Workspace, folder: string): Promise<void> {
  const tracked = await trackedUnder(ws.git, [folder]);
  if (tracked.some((path) => !basename(path).startsWith(".git"))) {
    throw usageError(`Worktrees cannot go in ${folder}, which holds tracked files`, {
      hint: "Give --base-dir or base_dir a folder of its own.",
    });
  }
  excludePaths(ws.repository.commonDir, [folder]);
}

/** Moves a staged checkout from one commit to another. */
export async function catchUpStaged(ws: Workspace, staged: string, commit: string): Promise<void> {
  const git = ws.git.at(staged);
  await step(ws.context, "Checking out", () => writeCheckout(git, commit, ws.repository.config));
  await detachHead(git, commit);
}

/** Deletes a staged checkout, or whatever part of one exists. */
export async function removeStaged(ws: Workspace, staged: string): Promise<void> {
  if (!isStagingPath(staged)) throw new Error(`${staged} is not a staging folder`);
  await withLock(ws, "repository", async (ws) => {
    const gitDir = stagedGitDir(ws, staged);
    if (gitDir) await removeTree(gitDir);
  });
  if (exists(staged) && !belongsElsewhere(ws, staged)) await removeTree(staged);
}

/** A copy of a repository inherits the original's notes of its spares, but not the spares. */
export function belongsElsewhere(ws: Workspace, staged: string): boolean {
  const gitDir = linkedGitDir(staged);
  return gitDir !== undefined && exists(gitDir) && !isWithin(gitDir, ws.repository.commonDir);
}
