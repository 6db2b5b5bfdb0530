import { dirname, join, resolve } from "node:path";
import type { Context } from "../context.ts";
import { exists, lstat, readText, realPath } from "../system/files.ts";
import { linkedGitDir } from "./links.ts";

/**
 * The common directory of the ordinary checkout around the context's folder, for lookups that cost
 * less than starting git would. `undefined` wherever git has to decide.
 */
export function nearbyCommonDir({ cwd, env }: Context): string | undefined {
  const ceilings = env.GIT_CEILING_DIRECTORIES?.split(":").filter(Boolean).map(realPath) ?? [];
  for (let folder = realPath(cwd);; folder = dirname(folder)) {
    const entry = lstat(join(folder, ".git"));
    if (entry) return entry.uid === Deno.uid() ? commonDirOf(folder, entry) : undefined;
    const parent = dirname(folder);
    const mayBeBare = exists(join(folder, "HEAD"));
    if (mayBeBare || parent === folder || ceilings.includes(parent)) return;
    if (lstat(parent)?.dev !== lstat(folder)?.dev) return;
  }
}

function commonDirOf(checkout: string, entry: Deno.FileInfo): string | undefined {
  const gitDir = entry.isDirectory ? join(checkout, ".git") : linkedGitDir(checkout);
  if (!gitDir || !exists(join(gitDir, "HEAD"))) return;
  return resolve(gitDir, readText(join(gitDir, "commondir"))?.trimEnd() ?? ".");
}
