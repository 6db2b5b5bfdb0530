import { join, relative } from "node:path";
import { refusal } from "../errors.ts";
import { linkedGitDir, registeredPath } from "../git/links.ts";
import { type Head, readHead } from "../git/head.ts";
import { gitOn, pausedOperation } from "../git/private_history.ts";
import { scratchObjects } from "../git/scratch_objects.ts";
import { exists, realPath } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { copiesPath, type Receipt } from "./records.ts";

/** A checkout that delivery writes to. */
export interface Site {
  root: string;
  /** Relative to the common directory, so that it survives a move. */
  gitDir: string;
}

export function siteAt({ repository: { commonDir } }: Workspace, root: string): Site {
  return { root, gitDir: relative(commonDir, realPath(linkedGitDir(root) ?? commonDir)) };
}

/** The checkout that has this git directory now, if its folder is there. */
export function findSite({ repository }: Workspace, gitDir: string): Site | undefined {
  const root = gitDir ? registeredPath(join(repository.commonDir, gitDir)) : repository.primary;
  return root && exists(root) ? { root, gitDir } : undefined;
}

export function primarySite(ws: Workspace): Site {
  if (ws.repository.primary) return siteAt(ws, ws.repository.primary);
  throw refusal("no_primary", "This repository has no primary checkout to deliver to", {
    hint: "Check out the default branch with `git worktree add <folder> <branch>`.",
  });
}

/** A checkout's HEAD. Refuses one that has no commit, or is in the middle of a merge or its kin. */
export async function settledHead(ws: Workspace, { root, gitDir }: Site): Promise<Head> {
  const git = ws.git.at(root);
  const [head, operation] = await Promise.all([
    readHead(git),
    pausedOperation(gitOn(git, join(ws.repository.commonDir, gitDir))),
  ]);
  if (operation) {
    throw refusal("operation_in_progress", `A ${operation} is in progress in ${root}`, {
      hint: "Complete or abort it there, then run the command again.",
    });
  }
  if (head) return head;
  throw refusal("no_commits", `The branch in ${root} has no commit yet`, {
    hint: "Switch to a branch that has one.",
  });
}

/** A workspace whose new objects are thrown away: what it reads never enters the repository. */
export function scratchWorkspace(ws: Workspace, receipt?: Receipt): Workspace & Disposable {
  const stores = [join(ws.repository.commonDir, "objects")];
  if (receipt) stores.push(copiesPath(ws, receipt.copies, "objects"));
  return { ...ws, ...scratchObjects(ws.git, stores.filter(exists)) };
}
