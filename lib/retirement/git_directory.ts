import { join, relative } from "node:path";
import { linkedGitDir } from "../git/links.ts";
import type { Git } from "../git/git.ts";
import {
  gitOn,
  holdsCommits,
  pausedOperation,
  tagsOnOrigin,
  unpushedCommits,
} from "../git/private_history.ts";
import { readRefs, shortOid } from "../git/refs.ts";
import { isWithin, listFolder } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type Blocker, blockOn } from "./blockers.ts";
import { isGitDir } from "./nested_repositories.ts";
import { surveyCheckout } from "./survey.ts";

/** Git's bookkeeping and wt's own files. Commits and submodules in them are checked separately. */
const ACCOUNTED =
  /^(HEAD|ORIG_HEAD|FETCH_HEAD|AUTO_MERGE|REBASE_HEAD|MERGE_RR|COMMIT_EDITMSG|commondir|gitdir|locked|index|sharedindex\.\w+|logs|refs|reftable|modules|fsmonitor--daemon(\.ipc)?|wt-.*)$/;

/** What else a private git directory holds: settings, sparse patterns, other tools' files. */
export function otherGitFiles(gitDir: string): string[] {
  return listFolder(gitDir).map(({ name }) => name).filter((name) => !ACCOUNTED.test(name)).sort();
}

/** `folder` is the checkout that the git directory belongs to. */
export async function blockOnOperations(
  git: Git,
  gitDir: string,
  folder: string,
): Promise<Blocker[]> {
  const operation = await pausedOperation(gitOn(git, gitDir));
  const end = operation === "bisect" ? "bisect reset" : `${operation} --abort`;
  const locks = otherGitFiles(gitDir).filter((name) => name.endsWith(".lock"));
  return [
    ...blockOn(
      operation ? [folder] : [],
      "operation_in_progress",
      `A ${operation} is in progress`,
      `Finish it, or run \`git ${end}\` there.`,
    ),
    ...blockOn(
      locks.map((name) => join(gitDir, name)),
      "operation_in_progress",
      "A git command is running, or was killed",
      "Wait for it. If none is running, delete the lock file.",
    ),
  ];
}

/** Submodules keep their history in the private git directory, also after `deinit`. */
export async function blockOnSubmoduleHistory(
  ws: Workspace,
  gitDir: string,
  { tagsChecked = false } = {},
): Promise<Blocker[]> {
  const blockers: Blocker[] = [];
  for (const own of submoduleGitDirs(join(gitDir, "modules"))) {
    const git = gitOn(ws.git, own);
    const commits = await unpushedCommits(git);
    const twin = join(ws.repository.commonDir, relative(gitDir, own));
    const safe = commits.length === 0 ||
      (isGitDir(twin) && await holdsCommits(gitOn(ws.git, twin), commits)) ||
      await publishedTagsHoldAll(git, tagsChecked);
    blockers.push(
      ...await blockOnOperations(ws.git, own, own),
      ...blockOn(
        safe ? [] : commits.map(shortOid),
        "submodule_work",
        `The submodule ${relative(join(gitDir, "modules"), own)} has commits found nowhere else`,
        "Push them. To give them up, drop its stashes, branches and tags there, " +
          "then run `git reflog expire --expire=now --all`.",
      ),
      ...blockOn(
        listFolder(join(own, "worktrees")).map(({ name }) => join(own, "worktrees", name)),
        "submodule_work",
        "A submodule has worktrees of its own",
        "Remove them with `git worktree remove` in the submodule.",
      ),
    );
  }
  return blockers;
}

/** Releases are often tagged off every branch. Only the remote knows which tags came from it. */
async function publishedTagsHoldAll(git: Git, tagsChecked: boolean): Promise<boolean> {
  const tags = [...(await readRefs(git, ["refs/tags"])).values()].map(({ oid }) => oid);
  if ((await unpushedCommits(git, tags)).length > 0) return false;
  if (tagsChecked) return true;
  const published = new Set(await tagsOnOrigin(git));
  return (await unpushedCommits(git, tags.filter((oid) => published.has(oid)))).length === 0;
}

function submoduleGitDirs(folder: string): string[] {
  return listFolder(folder).filter(({ isDirectory }) => isDirectory).flatMap(({ name }) => {
    const path = join(folder, name);
    return isGitDir(path)
      ? [path, ...submoduleGitDirs(join(path, "modules"))]
      : submoduleGitDirs(path);
  });
}

export interface SubmoduleFiles {
  /** Each checked-out submodule, at any depth, with its git directory relative to the worktree's. */
  checkedOut: { path: string; gitDir: string }[];
  /** Whatever in them is neither committed nor generated. */
  unsaved: string[];
}

export async function surveySubmodules(
  git: Git,
  gitDir: string,
  paths: string[],
  { deep }: { deep: boolean },
): Promise<SubmoduleFiles> {
  const found: SubmoduleFiles = { checkedOut: [], unsaved: [] };
  for (const queue = [...paths]; queue.length > 0;) {
    const path = queue.shift()!;
    const own = linkedGitDir(join(git.cwd, path));
    if (!own || !isWithin(own, gitDir)) {
      found.unsaved.push(`${path}/.git`);
      continue;
    }
    const survey = await surveyCheckout(git.at(join(git.cwd, path)), { deep });
    const { changes, untracked, unknown, repositories, submodules } = survey;
    const unsaved = [...changes.map(({ path }) => path), ...untracked, ...unknown, ...repositories];
    found.checkedOut.push({ path, gitDir: relative(gitDir, own) });
    found.unsaved.push(...unsaved.map((inner) => `${path}/${inner}`));
    queue.push(...submodules.map((inner) => `${path}/${inner}`));
  }
  return found;
}

export function submoduleHint(folder: string): string {
  return `Commit and push them, or remove them, in ${shellQuote(folder)}.`;
}
