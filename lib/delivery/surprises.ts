import { join } from "node:path";
import { listCommits } from "../git/commits.ts";
import { isGitlink } from "../git/entries.ts";
import { Git } from "../git/git.ts";
import { readStatus } from "../git/status.ts";
import { listSubmodules } from "../git/submodules.ts";
import { gitIn } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { type Concern, concernAbout } from "./concerns.ts";
import type { TaskContent } from "./delta.ts";

/** Where a task's delta holds more or less than a person would expect. */
export async function findSurprises(
  ws: Workspace,
  worktree: Worktree,
  { changes, nestedRepositories, localFiles, hidden }: TaskContent,
): Promise<Concern[]> {
  const edited: string[] = [];
  const unpushed: string[] = [];
  for (const { path } of await listSubmodules(gitIn(ws, worktree))) {
    if (!exists(join(worktree.path, path, ".git"))) continue;
    // Not `ws.git`, which may be bound to a scratch store of the outer repository.
    const git = new Git(ws.context, join(worktree.path, path));
    if ((await readStatus(git)).length > 0) edited.push(path);
    const moved = changes.some((change) => change.path === path && isGitlink(change.to));
    if (moved && (await listCommits(git, ["HEAD", "--not", "--remotes"], 1)).length > 0) {
      unpushed.push(path);
    }
  }
  return [
    ...concernAbout(hidden, "hidden_edits", "Included, although an index bit hides the edits"),
    ...concernAbout(nestedRepositories, "left_out", "Left out, as repositories of their own"),
    ...concernAbout(localFiles, "left_out", "Left out, as local files that wt put there"),
    ...concernAbout(edited, "left_out", "Left out, as uncommitted work inside submodules"),
    ...concernAbout(
      unpushed,
      "unpushed_submodule",
      "Push these submodules, or nobody has their commit",
    ),
  ];
}
