import { dirname, join } from "node:path";
import { readStatus } from "../git/status.ts";
import { readLocalFiles } from "../store/local_files.ts";
import { gitIn } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, listFolder, lstat, obstructingParent } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";

/** Links a worktree's installed dependencies, local files and build output into another checkout. */
export async function borrowIgnoredFiles(
  ws: Workspace,
  worktree: Worktree,
  root: string,
): Promise<void> {
  const status = await readStatus(gitIn(ws, worktree), { ignored: true });
  const { copied, linked } = readLocalFiles(ws, worktree);
  const link = (path: string) => {
    const [from, to] = [join(worktree.path, path), join(root, path)];
    if (!exists(from) || exists(to) || obstructingParent(root, path)) return;
    Deno.mkdirSync(dirname(to), { recursive: true });
    // Git does not follow a linked .gitignore.
    if (path.endsWith("/.gitignore") && lstat(from)!.isFile) Deno.copyFileSync(from, to);
    else Deno.symlinkSync(from, to);
  };
  for (const { path } of status.filter(({ code }) => code === "!!")) {
    // A pattern such as `node_modules/` matches a real folder, and not a link to one.
    if (!path.endsWith("/")) link(path);
    else for (const { name } of listFolder(join(worktree.path, path))) link(path + name);
  }
  for (const path of [...copied.map(({ path }) => path), ...linked]) link(path);
}
