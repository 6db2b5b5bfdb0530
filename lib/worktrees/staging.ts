import { basename, dirname, join } from "node:path";
import { step } from "../context.ts";
import {
  detachHead,
  listPrivateGitDirs,
  registerCheckout,
  writeCheckout,
} from "../git/checkouts.ts";
import { excludePaths } from "../git/ignore.ts";
import { withLock } from "../journal/locks.ts";
import { exists, removeTree } from "../system/files.ts";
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
  const { commonDir, config } = ws.repository;
  await withLock(ws, "repository", async (ws) => {
    const nested = pathInCheckout(ws, dirname(staged));
    if (nested) excludePaths(commonDir, [nested]);
    await registerCheckout(ws.git, staged, commit);
  });
  await step(ws.context, "Checking out", () => writeCheckout(ws.git.at(staged), commit, config));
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
  if (exists(staged)) await removeTree(staged);
}
