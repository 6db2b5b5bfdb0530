import { basename, join } from "node:path";
import { exists, readText } from "../system/files.ts";
import { listCheckouts } from "./checkouts.ts";
import { listPrivateGitDirs, registeredPath } from "./links.ts";
import type { Git } from "./git.ts";
import type { Repository } from "./repository.ts";

/** What one checkout has checked out. */
export interface Head {
  /** The private git directory's name, which survives a move; "" for the main checkout. */
  checkout: string;
  path: string;
  branch: string | null;
  /** Known only when detached. */
  oid: string | null;
  /** A rebase or a bisect has detached HEAD for a while. */
  borrowed: boolean;
}

/** Every checkout's HEAD. Only reftable needs a git process for this. */
export async function readHeads(git: Git, repository: Repository): Promise<Head[]> {
  const { commonDir, bare, primary, config } = repository;
  const listed = config.get("extensions.refstorage") === "reftable"
    ? await listCheckouts(git)
    : undefined;
  return [...bare ? [] : [commonDir], ...listPrivateGitDirs(commonDir)].flatMap((gitDir) => {
    const main = gitDir === commonDir;
    const path = main ? primary ?? commonDir : registeredPath(gitDir);
    const found = listed
      ? main ? listed[0] : listed.find((checkout) => checkout.path === path)
      : readHeadFile(gitDir);
    if (!path || !found) return [];
    const { branch, head } = found;
    const borrowed = branch === null && isBorrowed(gitDir);
    const checkout = main ? "" : basename(gitDir);
    return { checkout, path, branch, oid: branch ? null : head, borrowed };
  });
}

export function isBorrowed(gitDir: string): boolean {
  return ["rebase-merge", "rebase-apply", "BISECT_LOG"].some((name) => exists(join(gitDir, name)));
}

function readHeadFile(gitDir: string): { branch: string | null; head: string | null } | undefined {
  // `git worktree add` starts with a HEAD of zeros.
  const match = /^(?:ref: refs\/heads\/(\S+)|(0*[1-9a-f][0-9a-f]*))\n/
    .exec(readText(join(gitDir, "HEAD")) ?? "");
  return match ? { branch: match[1] ?? null, head: match[2] ?? null } : undefined;
}
