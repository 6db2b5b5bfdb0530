import { currentProject } from "../../config/settings.ts";
import type { Context } from "../../context.ts";
import { Git } from "../../git/git.ts";
import { discoverRepository } from "../../git/repository.ts";
import { copyFromPrimary } from "../../provision/copy_files.ts";
import { selectIncludedFiles, type SkippedFile } from "../../provision/included_files.ts";
import type { Workspace } from "../../workspace.ts";
import { join } from "node:path";

/**
 * Copies the included files into the checkout that `git worktree add` has just made, if
 * `hooks.provision` asks for it. `prefix` is the folder that git was run in, which picks the
 * project. It runs no command of the repository's.
 */
export async function provisionPlainCheckout(
  context: Context,
  prefix: string,
): Promise<{ copied: string[]; skipped: SkippedFile[] }> {
  const repository = await discoverRepository(context);
  const { primary, current } = repository;
  const nothing = { copied: [], skipped: [] };
  if (!primary || !current || current === primary) return nothing;
  // Git is waiting, and the database may be locked or elsewhere, so this workspace has none.
  const git = new Git(context, primary);
  const ws = { context: { ...context, cwd: join(current, prefix) }, repository, git } as Workspace;
  const project = await currentProject(ws);
  if (!project.settings.hooks.provision) return nothing;
  const included = await selectIncludedFiles(ws, project.folder);
  const { copied, skipped } = await copyFromPrimary(ws, current, included.paths);
  return { copied: copied.map(({ path }) => path), skipped: [...included.skipped, ...skipped] };
}
