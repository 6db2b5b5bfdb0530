import { join } from "node:path";
import { step } from "../context.ts";
import type { Git } from "../git/git.ts";
import { locateRepository } from "../git/repository.ts";
import { checkOutSubmodule, listSubmodules, registerSubmodules } from "../git/submodules.ts";
import { withLock } from "../journal/locks.ts";
import { exists, listFolder } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";

/** Submodules to clone from another checkout than the primary, which may lack their commits. */
export interface SubmoduleSource {
  gitDir: string;
  paths: readonly string[];
}

/** Checks out the submodules that are still empty, at any depth. Ones in use stay as they are. */
export async function initialiseSubmodules(
  ws: Workspace,
  git: Git,
  source?: SubmoduleSource,
): Promise<void> {
  if (!exists(join(git.cwd, ".gitmodules"))) return;
  const { primary, commonDir, bare } = ws.repository;
  const primaryGitDir = bare && primary ? (await locateRepository(ws.git)).gitDir : commonDir;
  await step(
    ws.context,
    "Initialising submodules",
    () => initialise(ws, git, primaryGitDir, source),
  );
}

async function initialise(
  ws: Workspace,
  git: Git,
  localGitDir: string,
  source?: SubmoduleSource,
): Promise<void> {
  const submodules = await listSubmodules(git);
  const empty = submodules.filter(({ path }) =>
    listFolder(join(git.cwd, path)).every(({ name }) => name === ".git")
  );
  if (empty.length > 0) await withLock(ws, "repository", () => registerSubmodules(git, empty));
  for (const submodule of submodules) {
    const gitDir = source?.paths.includes(submodule.path) ? source.gitDir : localGitDir;
    const localCopy = join(gitDir, "modules", submodule.name);
    if (empty.includes(submodule)) await checkOutSubmodule(git, submodule, localCopy);
    await initialise(ws, git.at(join(git.cwd, submodule.path)), localCopy);
  }
}
