import { basename } from "node:path";
import { currentProject } from "../../config/settings.ts";
import { refusal } from "../../errors.ts";
import { firstLoggedCommit, mergeBase } from "../../git/branch_history.ts";
import { linkedGitDir, listPrivateGitDirs, registeredPath } from "../../git/links.ts";
import { defaultBranch } from "../../git/refs.ts";
import { withLock } from "../../journal/locks.ts";
import { addConversation, conversationsIn, updateConversation } from "../../store/conversations.ts";
import { recordOperation } from "../../store/events.ts";
import { type Located, requirePresent } from "../../store/locate.ts";
import { readMark, saveWorktree, updateWorktree } from "../../store/ownership.ts";
import { type Worktree, worktreeNames } from "../../store/worktrees.ts";
import { exists } from "../../system/files.ts";
import { newId } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { resolveBase } from "../../worktrees/base.ts";
import { firstFree } from "../../worktrees/slug.ts";

/** What `adoptCheckout` would do: take a checkout over, accept its switch of branch, or nothing. */
export function planAdoption(ws: Workspace, located: Located): "adopt" | "rebind" | "nothing" {
  const { kind, name, path, branch, checkout, worktree } = isAbandoned(located)
    ? located
    : requirePresent(located);
  if (kind === "primary") {
    throw refusal("primary", `${name} is the primary checkout, which wt never removes`, {
      hint: "`wt list` shows the external checkouts.",
    });
  }
  if (worktree) return worktree.branch === branch ? "nothing" : "rebind";
  if (!gitDirOf(ws, located)) {
    throw refusal("wrong_identity", `${path} does not point back to this repository`, {
      hint: "If it belongs here, run `git worktree repair` in the primary.",
    });
  }
  if (checkout!.head) return "adopt";
  throw refusal("no_commits", `${name} has no commit yet`, { hint: "Make one, then adopt it." });
}

/** An external checkout whose folder is gone. Its git directory may still hold work. */
function isAbandoned({ kind, path }: Located): boolean {
  return kind === "external" && !exists(path);
}

function gitDirOf(ws: Workspace, located: Located): string | undefined {
  return listPrivateGitDirs(ws.repository.commonDir).find((gitDir) =>
    registeredPath(gitDir) === located.path &&
    (isAbandoned(located) || linkedGitDir(located.path) === gitDir)
  );
}

/** Makes an external checkout one of wt's worktrees. Its files and its branch stay as they are. */
export async function adoptCheckout(ws: Workspace, located: Located): Promise<Worktree> {
  const action = planAdoption(ws, located);
  if (action === "nothing") return located.worktree!;
  const { path, branch } = located;
  const head = located.checkout!.head;
  if (action === "rebind") {
    const rebound = updateWorktree(ws, located.worktree!, { branch, createdBranch: false });
    recordOperation(ws, "adopt", rebound, { newOid: head });
    return rebound;
  }
  const { folder, settings } = await currentProject(ws);
  const mainLine = settings.base ?? (await defaultBranch(ws.git, ws.repository))?.ref;
  const base = await resolveBase(ws, { explicit: mainLine ?? head!, fetch: false });
  const fork = await mergeBase(ws.git, head!, base.oid) ?? base.oid;
  // A branch that is merged already has its own tip as the merge base.
  const start = fork === head && branch && await firstLoggedCommit(ws.git, branch) || fork;
  const gitDir = gitDirOf(ws, located)!;
  return await withLock(
    ws,
    "repository",
    (ws) =>
      readMark(ws, gitDir) ?? ws.store.transaction(() => {
        const taken = new Set(worktreeNames(ws));
        const worktree = saveWorktree(ws, {
          id: newId(),
          repositoryId: ws.repositoryId,
          name: firstFree(basename(path), (name) => taken.has(name)),
          path,
          gitDirName: basename(gitDir),
          project: folder,
          branch,
          createdBranch: false,
          baseRef: base.ref,
          baseOid: start,
          task: "",
          title: null,
          lifecycle: "active",
          setup: "done",
          setupRan: false,
          delivery: "working",
          foreign: false,
          pinned: false,
          ports: {},
          createdAt: Date.now(),
          revision: 0,
        });
        const earlier = conversationsIn(ws, { path });
        for (const found of earlier) updateConversation(ws, found, { worktreeId: worktree.id });
        if (earlier.length === 0) addConversation(ws, worktree, { request: "" });
        recordOperation(ws, "adopt", worktree, { newOid: head });
        return worktree;
      }),
  );
}
