import { basename, dirname, join } from "node:path";
import { failure, toWtError } from "../errors.ts";
import { encode } from "./text.ts";

/** Turns "no such file" into `undefined`. Every other fault still throws. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return;
    throw error;
  }
}

export function lstat(path: string): Deno.FileInfo | undefined {
  return unlessMissing(() => Deno.lstatSync(path));
}

/** True for a dangling link too. */
export function exists(path: string): boolean {
  return lstat(path) !== undefined;
}

export function readText(path: string): string | undefined {
  return unlessMissing(() => Deno.readTextFileSync(path));
}

/** Reads a file that wt wrote with `writeJson`. */
export function readJson<T>(path: string): T | undefined {
  const text = readText(path);
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    throw failure("damaged_state", `wt's own file ${path} is damaged`, {
      hint: "Run `wt doctor`.",
      cause,
    });
  }
}

/** Like `readJson`, for a file that is no use once damaged, as a power cut can leave it. */
export function readJsonIfIntact<T>(path: string): T | undefined {
  try {
    return readJson(path);
  } catch (error) {
    if (toWtError(error).code !== "damaged_state") throw error;
  }
}

/** The entries of a folder; none if it is missing. */
export function listFolder(path: string): Deno.DirEntry[] {
  return unlessMissing(() => [...Deno.readDirSync(path)]) ?? [];
}

export function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step, so that a reader or a crash never meets half of it. */
export function writeAtomically(path: string, content: string | Uint8Array, mode = 0o600): void {
  const temporary = `${path}.${Deno.pid}.tmp`;
  try {
    Deno.writeFileSync(temporary, typeof content === "string" ? encode(content) : content, {
      mode,
    });
    // Without this, a power cut can keep the rename and lose the content.
    using file = Deno.openSync(temporary);
    file.syncDataSync();
    Deno.renameSync(temporary, path);
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}

export function writeJson(path: string, value: unknown): void {
  writeAtomically(path, JSON.stringify(value));
}

export function removeFile(path: string): void {
  unlessMissing(() => Deno.removeSync(path));
}

/** Deletes a tree that wt has accounted for. Links are removed, never followed. */
export async function removeTree(path: string): Promise<void> {
  try {
    await Deno.remove(path, { recursive: true });
  } catch (error) {
    if (!exists(path)) return;
    if (!(error instanceof Deno.errors.PermissionDenied)) throw error;
    // Go and some build tools leave folders without write permission.
    makeFoldersWritable(path);
    await Deno.remove(path, { recursive: true });
  }
}

function makeFoldersWritable(path: string): void {
  Deno.chmodSync(path, 0o700);
  for (const entry of listFolder(path)) {
    if (entry.isDirectory) makeFoldersWritable(join(path, entry.name));
  }
}

/** Removes a folder only if it is empty, and says whether it did. */
export function removeEmptyFolder(path: string): boolean {
  if (!lstat(path)?.isDirectory || listFolder(path).length > 0) return false;
  removeFile(path);
  return true;
}

/** Deletes a tree under `root`, and the folders that held only it. It goes through no link. */
export async function removeWithEmptyParents(root: string, path: string): Promise<void> {
  if (obstructingParent(root, path)) return;
  await removeTree(join(root, path));
  for (const parent of parentsOf(path).reverse()) removeEmptyFolder(join(root, parent));
}

/** Resolves the links in as much of the path as exists. */
export function realPath(path: string): string {
  return unlessMissing(() => Deno.realPathSync(path)) ??
    join(realPath(dirname(path)), basename(path));
}

/** Whether `path` is `folder` or lies below it. Both are absolute, or both relative. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || folder === "" || folder === "/" || path.startsWith(`${folder}/`);
}

/** The folders above a relative path, outermost first: `a/b/c` gives `a` and `a/b`. */
export function parentsOf(path: string): string[] {
  const parents: string[] = [];
  for (let end = -1; (end = path.indexOf("/", end + 1)) >= 0;) parents.push(path.slice(0, end));
  return parents;
}

/** A relative folder, then each one above it, down to "" for the root. */
export function selfAndParents(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...parentsOf(folder).reverse(), ""];
}

/** The first parent of `path` under `root` that is a link or a file, so unsafe to write through. */
export function obstructingParent(root: string, path: string): string | undefined {
  return parentsOf(path).find((parent) => lstat(join(root, parent))?.isDirectory === false);
}
