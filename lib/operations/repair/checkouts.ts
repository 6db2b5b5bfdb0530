import { dirname, join } from "node:path";
import { loadUserSettings } from "../../config/settings.ts";
import { linkedGitDir, listPrivateGitDirs, registeredPath } from "../../git/links.ts";
import { resolveCommit } from "../../git/refs.ts";
import { movedAlong } from "../../journal/identity.ts";
import { listIntents } from "../../journal/intents.ts";
import { isHeldByAnother, withLock, worktreeLock } from "../../journal/locks.ts";
import { listLocated, type Located } from "../../store/locate.ts";
import { privatePath, readMark, saveWorktree, updateWorktree } from "../../store/ownership.ts";
import { retiredWorktrees, type Worktree } from "../../store/worktrees.ts";
import { exists, listFolder } from "../../system/files.ts";
import { shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { baseDirFor } from "../../worktrees/base_dir.ts";
import { findMovedFolder, registerAgain, relink } from "../../worktrees/relink.ts";
import { isStagingPath } from "../../worktrees/staging.ts";
import type { Problem } from "../area.ts";
import { adoptCheckout } from "../retirement/adopt.ts";
import { retireMissing } from "./missing.ts";

type Finding = Omit<Problem, "subject">;

/** Where the records, git's metadata and the folders disagree. */
export async function findCheckoutProblems(ws: Workspace): Promise<Problem[]> {
  const baseDir = baseDirFor(ws, await loadUserSettings(ws.context));
  const moved = await findMoved(ws, baseDir);
  // Until git knows where things are, every other check would find them missing.
  if (moved.length > 0) return moved;

  const busy = new Set(listIntents(ws).map(({ worktreeId }) => worktreeId));
  const all = await listLocated(ws);
  const problems = [...findRetiredElsewhere(ws), ...findOrphanedSpares(baseDir)];
  for (const located of all) {
    const { worktree } = located;
    if (worktree && (busy.has(worktree.id) || isHeldByAnother(ws, worktreeLock(worktree)))) {
      continue;
    }
    const finding = worktree ? await examine(ws, located, worktree, all) : examineExternal(located);
    if (finding) problems.push({ ...finding, subject: located.name });
  }
  return problems;
}

async function findMoved(ws: Workspace, baseDir: string): Promise<Problem[]> {
  return await withLock(
    ws,
    "repository",
    (ws) =>
      listPrivateGitDirs(ws.repository.commonDir).flatMap((gitDir): Problem | [] => {
        const registered = registeredPath(gitDir);
        if (!registered || linkedGitDir(registered) === gitDir) return [];
        const path = findMovedFolder(ws, gitDir, registered, baseDir);
        if (!path || readMark(ws, gitDir)?.lifecycle === "retiring") return [];
        return {
          code: "moved",
          subject: path,
          message: "It or the repository was moved, and git's links between them are broken.",
          mend: (ws) => relink(ws, gitDir, path),
        };
      }),
  );
}

/** Retired worktrees that would be restored to where the repository used to be. */
function findRetiredElsewhere(ws: Workspace): Problem[] {
  return retiredWorktrees(ws).filter(({ path }) => !exists(dirname(dirname(path))))
    .flatMap((worktree): Problem | [] => {
      const path = movedAlong(ws.repository, worktree.path).find((p) =>
        exists(dirname(dirname(p)))
      );
      if (!path) return [];
      return {
        code: "moved",
        subject: worktree.name,
        message: "It was retired before the repository was moved.",
        mend: (ws) => Promise.resolve(void updateWorktree(ws, worktree, { path })),
      };
    });
}

/** Hidden checkouts of a repository that was deleted or cloned anew. */
function findOrphanedSpares(baseDir: string): Problem[] {
  const paths = listFolder(baseDir).map(({ name }) => join(baseDir, name)).filter(isStagingPath);
  return paths.filter((path) => !exists(linkedGitDir(path) ?? path)).map((path) => ({
    code: "stray_spare",
    subject: path,
    message: "It is a spare of a repository that is no longer there.",
    hint: `Unless someone worked in it, run \`rm -rf ${shellQuote(path)}\`.`,
  }));
}

function examineExternal(located: Located): Finding | undefined {
  const { path, checkout } = located;
  if (!checkout?.prunable) return;
  const code = "stale_git_metadata";
  if (exists(path)) {
    const hint = `Run \`git worktree repair ${shellQuote(path)}\`.`;
    return { code, message: `Git lists ${path}, which has no .git file.`, hint };
  }
  return {
    code,
    message: `Git still lists ${path}, which is gone.`,
    hint: "Mount its disk, or run `git worktree repair` where it is now. If it is gone for good, " +
      "run `git worktree prune`.",
    mend: exists(dirname(path)) ? (ws) => retireMissing(ws, located) : undefined,
  };
}

async function examine(
  ws: Workspace,
  located: Located,
  worktree: Worktree,
  all: Located[],
): Promise<Finding | undefined> {
  const { path, branch } = worktree;
  const gitDir = privatePath(ws, worktree);
  const linked = linkedGitDir(path);
  const known = registeredPath(gitDir) === path;

  if (known && exists(path) && !exists(join(path, ".git"))) {
    const mend = (ws: Workspace) => relink(ws, gitDir, path);
    return { code: "missing_git_file", message: `${path} has lost its .git file.`, mend };
  }
  if (linked === gitDir && !known) {
    const free = branch && !all.some((other) => other.checkout?.branch === branch) &&
      await resolveCommit(ws.git, `refs/heads/${branch}`);
    return {
      code: "stale_git_metadata",
      message: `Git has forgotten the checkout at ${path}. Its files are still there.`,
      hint: "Its branch is gone or in use. Copy out what you need, then delete the folder.",
      mend: free ? (ws) => registerAgain(ws, worktree, branch) : undefined,
    };
  }
  if (linked !== gitDir) {
    // A folder whose parent is gone too may be on a disk that is not mounted.
    const parentKnown = exists(dirname(path)) || dirname(path) === baseDirFor(ws, {});
    const gone = parentKnown && !exists(join(gitDir, "locked"));
    return {
      code: "missing_folder",
      message: exists(path) ? `Something else is now at ${path}.` : `${path} is gone.`,
      hint: "Mount its disk, or run `wt doctor` where it is now. If it is gone for good, run " +
        `\`wt discard ${shellQuote(worktree.name)}\`.`,
      mend: gone ? (ws) => retireMissing(ws, located) : undefined,
    };
  }
  if (!readMark(ws, gitDir)) {
    const mend = (ws: Workspace) => Promise.resolve(void saveWorktree(ws, worktree));
    return { code: "missing_mark", message: "Its ownership mark is missing or damaged.", mend };
  }
  return examineBranch(located, worktree, gitDir);
}

function examineBranch(located: Located, worktree: Worktree, gitDir: string): Finding | undefined {
  const { branch } = located;
  if (branch === worktree.branch) return;
  const code = "branch_mismatch";
  if (branch) {
    return {
      code,
      message: `It is on ${branch}, and the record says ${worktree.branch ?? "no branch"}.`,
      mend: async (ws) => void await adoptCheckout(ws, located),
    };
  }
  const detachedOnPurpose = ["rebase-merge", "rebase-apply", "BISECT_LOG"]
    .some((name) => exists(join(gitDir, name)));
  return detachedOnPurpose ? undefined : {
    code,
    message: `Its HEAD is detached, and the record says ${worktree.branch}.`,
    hint: `Go back with \`git switch ${shellQuote(worktree.branch!)}\`, or make a branch there.`,
  };
}
