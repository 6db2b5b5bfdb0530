import { basename, dirname, join } from "node:path";
import { toWtError } from "../errors.ts";
import { ignoredAmong } from "../git/ignore.ts";
import { type CopiedFile, DIGEST_LIMIT } from "../store/local_files.ts";
import { exists, lstat, obstructingParent, parentsOf, removeFile } from "../system/files.ts";
import { sha256 } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import type { SkippedFile } from "./included_files.ts";

export interface CopyResult {
  copied: CopiedFile[];
  skipped: SkippedFile[];
}

/** Copies files of the primary into a checkout. It overwrites nothing and follows no link. */
export async function copyFromPrimary(
  ws: Workspace,
  checkout: string,
  paths: readonly string[],
): Promise<CopyResult> {
  const { primary } = ws.repository;
  const result: CopyResult = { copied: [], skipped: [] };
  if (!primary) return result;
  const reachable = paths.filter((path) => {
    const parent = obstructingParent(checkout, path);
    if (parent) result.skipped.push({ path, reason: `${parent} is a link or a file here` });
    return !parent;
  });
  const ignored = await ignoredAmong(ws.git.at(checkout), reachable);
  for (const path of reachable) {
    ws.context.signal.throwIfAborted();
    const outcome = ignored.has(path)
      ? await copyOne(primary, checkout, path)
      : "git would not ignore it on this branch";
    if (typeof outcome === "string") result.skipped.push({ path, reason: outcome });
    else result.copied.push(outcome);
  }
  return result;
}

/** Describes the file or link at a path; `undefined` for anything else. */
export async function describeFile(root: string, path: string): Promise<CopiedFile | undefined> {
  const location = join(root, path);
  const info = lstat(location);
  if (!info?.isFile && !info?.isSymlink) return;
  const kind = info.isFile ? "file" : "link";
  const read = () => info.isFile ? Deno.readFileSync(location) : Deno.readLinkSync(location);
  const digest = info.size > DIGEST_LIMIT ? null : await sha256(read());
  return { path, kind, mode: info.mode! & 0o7777, size: info.size, sha256: digest };
}

/** Returns the copy, or the reason why there is none. */
async function copyOne(primary: string, root: string, path: string): Promise<CopiedFile | string> {
  const [source, destination] = [join(primary, path), join(root, path)];
  const info = lstat(source);
  if (!info?.isFile && !info?.isSymlink) return "it is not a file or a link";
  if (exists(destination)) {
    // An equal file is the copy that an interrupted run made and did not get to record.
    const [ours, theirs] = [await describeFile(root, path), await describeFile(primary, path)];
    return ours?.sha256 && ours.sha256 === theirs?.sha256 ? ours : "it already exists";
  }
  for (const parent of parentsOf(path).filter((parent) => !exists(join(root, parent)))) {
    Deno.mkdirSync(join(root, parent), {
      mode: Deno.statSync(join(primary, parent)).mode! | 0o700,
    });
  }
  if (info.isSymlink) {
    Deno.symlinkSync(Deno.readLinkSync(source), destination);
  } else {
    // Outside the checkout until whole, so that half a copy is never taken for the task's edit.
    const partial = join(dirname(root), `.wt-${basename(root)}.partial`);
    try {
      removeFile(partial);
      await Deno.copyFile(source, partial);
      Deno.chmodSync(partial, info.mode! & 0o7777);
      Deno.renameSync(partial, destination);
    } catch (error) {
      removeFile(partial);
      if (toWtError(error).code === "permission_denied") return "it cannot be read";
      throw error;
    }
  }
  return await describeFile(root, path) ?? "it vanished";
}
