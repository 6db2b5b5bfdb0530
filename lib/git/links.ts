import { dirname, join, resolve } from "node:path";
import { listFolder, lstat, readText, realPath, writeAtomically } from "../system/files.ts";

// A linked checkout and its private git directory point at each other through two small files.

/** The private git directory of every linked checkout. */
export function listPrivateGitDirs(commonDir: string): string[] {
  const parent = join(commonDir, "worktrees");
  return listFolder(parent).filter((entry) => entry.isDirectory)
    .map((entry) => join(parent, entry.name));
}

/** Where a private git directory says its checkout is. */
export function registeredPath(gitDir: string): string | undefined {
  const pointer = readText(join(gitDir, "gitdir"))?.replace(/\n$/, "");
  return pointer ? canonical(dirname(resolve(gitDir, pointer))) : undefined;
}

/** Where a checkout's `.git` file says its private git directory is. */
export function linkedGitDir(path: string): string | undefined {
  if (!lstat(join(path, ".git"))?.isFile) return;
  const pointer = /^gitdir: (.+)/.exec(readText(join(path, ".git")) ?? "")?.[1];
  return pointer && canonical(resolve(canonical(path), pointer));
}

/** Git keeps a path as it was first written, though a link may have taken a folder's place since. */
export function canonical(path: string): string {
  try {
    return realPath(path);
  } catch {
    return path; // Someone else's checkout may lie where this user cannot look.
  }
}

/**
 * Points a checkout and a private git directory at each other. Needs the repository lock.
 * `git worktree repair` would also take over whatever lies at every other registered path.
 */
export function linkCheckout(path: string, gitDir: string): void {
  Deno.writeTextFileSync(join(path, ".git"), `gitdir: ${gitDir}\n`);
  writeAtomically(join(gitDir, "gitdir"), `${join(path, ".git")}\n`, 0o644);
}
