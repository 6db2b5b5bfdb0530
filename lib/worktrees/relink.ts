import { basename, dirname, join } from "node:path";
import { attachHead, rebuildIndex, registerCheckout } from "../git/checkouts.ts";
import { linkCheckout, linkedGitDir } from "../git/links.ts";
import { movedAlong } from "../journal/identity.ts";
import { withLock } from "../journal/locks.ts";
import { saveWorktree } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, listFolder, removeTree } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { newStagingPath, stagedGitDir } from "./staging.ts";

/**
 * Finds the folder of a private git directory after a plain `mv`, of the folder or of the
 * repository. A folder counts only if its `.git` file names that directory, here or at a place that
 * is gone.
 */
export function findMovedFolder(
  ws: Workspace,
  gitDir: string,
  lastSeen: string,
  baseDir: string,
): string | undefined {
  const belongs = (path: string) => {
    const linked = linkedGitDir(path);
    return linked === gitDir ||
      (linked && basename(linked) === basename(gitDir) && !exists(linked));
  };
  const guesses = [lastSeen, ...movedAlong(ws.repository, lastSeen)];
  const parents = new Set([...guesses.map((path) => dirname(path)), baseDir]);
  const neighbours = () =>
    [...parents].flatMap((parent) => listFolder(parent).map(({ name }) => join(parent, name)));
  return [...guesses, ...ws.repository.current ? [ws.repository.current] : []].find(belongs) ??
    neighbours().find(belongs);
}

export function relink(ws: Workspace, gitDir: string, path: string): Promise<void> {
  return withLock(ws, "repository", () => linkCheckout(path, gitDir));
}

/** Makes git know a folder again after its private directory was pruned. No file in it changes. */
export function registerAgain(ws: Workspace, worktree: Worktree, branch: string): Promise<void> {
  return withLock(ws, "repository", async (ws) => {
    const empty = newStagingPath(dirname(worktree.path));
    await registerCheckout(ws.git, empty, `refs/heads/${branch}`);
    const gitDir = stagedGitDir(ws, empty)!;
    await attachHead(ws.git.at(empty), branch);
    await rebuildIndex(ws.git.at(empty));
    linkCheckout(worktree.path, gitDir);
    await removeTree(empty);
    saveWorktree(ws, { ...worktree, gitDirName: basename(gitDir) });
  });
}
