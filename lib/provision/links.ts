import { dirname, join } from "node:path";
import type { Project } from "../config/settings.ts";
import { excludePaths, ignoredAmong, trackedUnder } from "../git/ignore.ts";
import { withLock } from "../journal/locks.ts";
import { lstat, obstructingParent, unlessMissing } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import type { SkippedFile } from "./included_files.ts";

/** Makes each `link` folder a symlink to the primary's. */
export async function linkFolders(
  ws: Workspace,
  checkout: string,
  project: Project,
): Promise<{ linked: string[]; skipped: SkippedFile[] }> {
  const { primary, commonDir } = ws.repository;
  const linked: string[] = [];
  const skipped: SkippedFile[] = [];
  for (const path of project.settings.link.map((path) => join(project.folder, path))) {
    const reason = primary ? await whyNotLinkable(ws, primary, checkout, path) : "no primary";
    if (reason) {
      skipped.push({ path, reason });
      continue;
    }
    // A rule such as `models/` matches only folders, and to git a link is a file.
    await withLock(ws, "repository", () => excludePaths(commonDir, [path]));
    const link = join(checkout, path);
    Deno.mkdirSync(dirname(link), { recursive: true });
    if (!lstat(link)) Deno.symlinkSync(join(primary!, path), link);
    linked.push(path);
  }
  return { linked, skipped };
}

async function whyNotLinkable(
  ws: Workspace,
  primary: string,
  checkout: string,
  path: string,
): Promise<string | undefined> {
  const [target, link] = [join(primary, path), join(checkout, path)];
  if (!unlessMissing(() => Deno.statSync(target))?.isDirectory) {
    return "the primary has no such folder";
  }
  const parent = obstructingParent(checkout, path) ?? obstructingParent(primary, path);
  if (parent) return `${parent} is a link or a file`;
  const existing = lstat(link);
  if (existing) {
    return existing.isSymlink && Deno.readLinkSync(link) === target
      ? undefined
      : "it already exists";
  }
  const git = ws.git.at(primary);
  const [ignored, tracked] = await Promise.all([
    ignoredAmong(git, [path]),
    trackedUnder(git, [path]),
  ]);
  if (tracked.length > 0) return "it holds tracked files";
  if (ignored.size === 0) return "git does not ignore it";
}
