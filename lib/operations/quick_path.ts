import { basename } from "node:path";
import type { Context } from "../context.ts";
import { linkedGitDir, listPrivateGitDirs, registeredPath } from "../git/links.ts";
import { nearbyCommonDir } from "../git/nearby.ts";
import { repositoryIdAt } from "../journal/identity.ts";
import { projectPath, readMark } from "../store/ownership.ts";

/**
 * The project's folder in the worktree of exactly this name, from its ownership mark alone.
 * `undefined` wherever that takes git or the database.
 */
export function quickPath(context: Context, name: string): string | undefined {
  const commonDir = nearbyCommonDir(context);
  const repositoryId = commonDir && repositoryIdAt(commonDir);
  if (!repositoryId) return;
  for (const gitDir of listPrivateGitDirs(commonDir)) {
    const path = registeredPath(gitDir);
    const marked = path && basename(path) === name && readMark({ repositoryId }, gitDir);
    if (!marked || marked.name !== name || marked.lifecycle !== "active") continue;
    if (marked.path === path && linkedGitDir(path) === gitDir) return projectPath(marked);
  }
}
