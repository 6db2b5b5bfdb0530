import { dirname, join, relative } from "node:path";
import type { Settings } from "../config/settings.ts";
import { usageError } from "../errors.ts";
import { isWithin, realPath } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";

/** The folder that new worktrees go in. */
export function baseDirFor(ws: Workspace, settings: Pick<Settings, "base_dir">): string {
  const { bare, commonDir, name, primary } = ws.repository;
  // A bare layout's primary comes and goes, so there the repository itself is the anchor.
  const anchor = bare ? commonDir : primary ?? commonDir;
  const chosen = ws.context.baseDir ?? settings.base_dir;
  const baseDir = realPath(chosen ?? join(dirname(anchor), `${name}.worktrees`));
  if (baseDir === primary || (isWithin(baseDir, commonDir) && !bare)) {
    throw usageError(`Worktrees cannot go directly in ${baseDir}`, {
      hint: "Give --base-dir or base_dir a folder of its own, outside .git.",
    });
  }
  return baseDir;
}

/** The path relative to the checkout that it lies in, if that is the primary or the current one. */
export function pathInCheckout({ repository }: Workspace, path: string): string | undefined {
  if (isWithin(path, repository.commonDir)) return;
  const root = [repository.current, repository.primary].find((at) => at && isWithin(path, at));
  return root && relative(root, path) || undefined;
}
