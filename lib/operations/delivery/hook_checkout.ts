import { join } from "node:path";
import type { Project } from "../../config/settings.ts";
import { untrustedCommands } from "../../config/trust.ts";
import { command } from "../../delivery/machine.ts";
import { failure, toWtError } from "../../errors.ts";
import { writeCheckout } from "../../git/checkouts.ts";
import type { CommitSettings, NewCommit } from "../../git/committing.ts";
import { diffTrees } from "../../git/entries.ts";
import { untrackedUnder } from "../../git/ignore.ts";
import { wrapInCommit } from "../../git/merge.ts";
import { readStatus } from "../../git/status.ts";
import { installDependencies } from "../../provision/dependencies.ts";
import { plannedInstalls } from "../../provision/detect_installs.ts";
import { initialiseSubmodules } from "../../provision/submodules.ts";
import { checkoutEnvironment } from "../../store/environment.ts";
import { readLocalFiles } from "../../store/local_files.ts";
import { gitIn, privatePath } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { exists, listFolder, lstat, obstructingParent, parentsOf } from "../../system/files.ts";
import { cloneTree } from "../../system/trees.ts";
import type { Workspace } from "../../workspace.ts";
import { stageCheckout, stagedGitDir } from "../../worktrees/staging.ts";

export interface HookCheckout {
  /** The staging path to make it at. */
  root: string;
  project: Project;
  settings: CommitSettings;
  wanted: NewCommit;
}

/**
 * Makes a checkout of a commit's files that hooks can run in. It gets an install of its own and
 * copies of all else: through a link, a hook would write to the task, and read the task's code.
 */
export async function makeHookCheckout(
  ws: Workspace,
  task: Worktree,
  { root, project, settings: { checkout, hooksInCheckout }, wanted }: HookCheckout,
): Promise<void> {
  const git = ws.git.at(root);
  const commit = await wrapInCommit(ws.git, wanted.tree, [wanted.parent]);
  await stageCheckout(ws, root, commit);
  const changed = (await diffTrees(git, wanted.parent, commit)).map(({ path }) => path);
  await initialiseSubmodules(ws, git, { gitDir: privatePath(ws, task), paths: changed });
  if (hooksInCheckout) {
    const untracked = await untrackedUnder(ws.git.at(checkout), hooksInCheckout);
    await copyMissing(ws, checkout, root, untracked);
  }
  const { copied, linked } = readLocalFiles(ws, task);
  const localFiles = copied.map(({ path }) => path);
  await copyMissing(ws, task.path, root, [...localFiles, ...linked]);
  await install(ws, task, root, project, localFiles);
  await copyMissing(ws, task.path, root, await madeByTask(ws, task, localFiles));
  // What an install script did to a tracked file is no edit of a hook.
  await writeCheckout(git, commit, ws.repository.config);
}

async function install(
  ws: Workspace,
  task: Worktree,
  path: string,
  project: Project,
  localFiles: string[],
): Promise<void> {
  if (untrustedCommands(ws, project, ["install"]).length > 0) return;
  const env = checkoutEnvironment(ws, { ...task, path });
  const site = { path, gitDir: stagedGitDir(ws, path)!, env, fresh: true };
  try {
    await installDependencies(ws, site, plannedInstalls(path, project), localFiles);
  } catch (cause) {
    const { kind, code, message } = toWtError(cause);
    if (kind === "interrupted") throw cause;
    throw failure(code, "The commit hooks' checkout could not be installed", {
      evidence: [message],
      hint: `Nothing was delivered. Fix the cause, then run ${command("finish", task)}.`,
      cause,
    });
  }
}

/** The task's ignored files, such as its setup's output. Build caches are large and tied to it. */
async function madeByTask(ws: Workspace, task: Worktree, localFiles: string[]): Promise<string[]> {
  const holders = new Set(localFiles.flatMap(parentsOf));
  const has = (folder: string, name: string) => exists(join(task.path, folder, name));
  const isCache = (folder: string) => has(folder, "CACHEDIR.TAG");
  const pieces = (path: string): string[] => {
    if (isCache(path) && !has(path, "pyvenv.cfg")) return [];
    if (!holders.has(path)) return [path];
    return listFolder(join(task.path, path)).flatMap(({ name }) => pieces(`${path}/${name}`));
  };
  const status = await readStatus(gitIn(ws, task), { ignored: true });
  const ignored = status.flatMap(({ code, path }) => code === "!!" ? path.replace(/\/$/, "") : []);
  // Of a folder that ignores itself, git lists each entry.
  return [...new Set(ignored.map((path) => parentsOf(path).find(isCache) ?? path))].flatMap(pieces);
}

async function copyMissing(ws: Workspace, from: string, to: string, paths: string[]) {
  for (const path of paths) {
    const info = lstat(join(from, path));
    const holdsData = info?.isFile || info?.isDirectory || info?.isSymlink;
    if (!holdsData || exists(join(to, path)) || obstructingParent(to, path)) continue;
    await cloneTree(ws.context, join(from, path), join(to, path));
  }
}
