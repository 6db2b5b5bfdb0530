import { join } from "node:path";
import { exists, lstat } from "../system/files.ts";
import { scratchFolder } from "../system/scratch_folder.ts";
import type { Git } from "./git.ts";
import { linkedGitDir } from "./links.ts";

/** An index of wt's own, deleted when disposed. */
export interface ScratchIndex extends Disposable {
  /** Uses this index, and runs no hooks. */
  git: Git;
  path: string;
}

/** Starts empty, or as a copy of the index file `source`. */
export function scratchIndex(git: Git, source?: string): ScratchIndex {
  const folder = scratchFolder();
  const path = join(folder.path, "index");
  const modified = source && lstat(source)?.mtime;
  if (modified) {
    Deno.copyFileSync(source, path);
    // Git compares content for files as new as the index, so the copy must not look newer.
    Deno.utimeSync(path, modified, modified);
  }
  const config = {
    "core.splitIndex": "false",
    "core.ignoreStat": "false",
    "core.safecrlf": "false",
  };
  return {
    git: git.withoutHooks().with({ env: { GIT_INDEX_FILE: path }, config }),
    path,
    [Symbol.dispose]: folder[Symbol.dispose],
  };
}

export async function indexPath(git: Git): Promise<string> {
  const { GIT_DIR, GIT_INDEX_FILE } = git.overrides.env ?? {};
  const gitDir = !GIT_DIR && !GIT_INDEX_FILE && linkedGitDir(git.cwd);
  if (gitDir && exists(gitDir)) return join(gitDir, "index");
  return await git.text(["rev-parse", "--path-format=absolute", "--git-path", "index"]);
}
