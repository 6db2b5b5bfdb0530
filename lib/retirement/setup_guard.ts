import { dirname, join } from "node:path";
import { warn } from "../context.ts";
import { type Retirement, savedFiles } from "../store/retirements.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, listFolder, lstat, removeTree } from "../system/files.ts";
import { abridge, newId } from "../system/text.ts";
import { cloneTree } from "../system/trees.ts";
import type { Workspace } from "../workspace.ts";
import { outermost } from "./contents.ts";
import { retirementPath } from "./layout.ts";
import { sameContent } from "./local_backup.ts";

/**
 * Runs a setup in a restored checkout, and keeps a copy of each restored file that it changes.
 * A setup is written for an empty checkout, so may well reset a database or overwrite `.env`.
 */
export async function guardRestored<T>(
  ws: Workspace,
  { id, setAside, localFiles }: Retirement,
  { path: root }: Worktree,
  setUp: () => Promise<T>,
): Promise<T> {
  const shelf = retirementPath(ws, id, `before-setup-${newId()}`);
  const paths = outermost([...setAside, ...savedFiles(localFiles).map(({ path }) => path)])
    .filter((path) => exists(join(root, path)));
  if (paths.length === 0) return await setUp();
  try {
    for (const path of paths) await copy(ws, join(root, path), join(shelf, path));
  } catch (error) {
    await removeTree(shelf);
    throw error;
  }
  try {
    return await setUp();
  } finally {
    const { kept = [], spare = [] } = Object.groupBy(
      paths,
      (path) => isIntact(shelf, root, path) ? "spare" : "kept",
    );
    for (const path of kept.length > 0 ? spare : [""]) await removeTree(join(shelf, path));
    if (kept.length > 0) {
      const names = abridge(kept).join(", ");
      warn(ws.context, `Setup changed the restored ${names}. The saved version is in ${shelf}`);
    }
  }
}

async function copy({ context }: Workspace, from: string, to: string): Promise<void> {
  if (!lstat(from)?.isFile) return await cloneTree(context, from, to);
  Deno.mkdirSync(dirname(to), { recursive: true });
  await Deno.copyFile(from, to);
}

function isIntact(shelf: string, root: string, path: string): boolean {
  const info = lstat(join(shelf, path));
  if (info?.isFile || info?.isSymlink) return sameContent(shelf, root, path);
  return !info?.isDirectory ||
    listFolder(join(shelf, path)).every(({ name }) => isIntact(shelf, root, join(path, name)));
}
