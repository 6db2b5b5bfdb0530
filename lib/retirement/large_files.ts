import { dirname } from "node:path";
import { lfsObjectPath, lfsStore, unpushedLfsObjects } from "../git/lfs.ts";
import type { Retirement } from "../store/retirements.ts";
import { exists, listFolder } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { retirementPath } from "./layout.ts";

// `git lfs prune` does not know wt's refs, and drops the large files that only they use.

export async function keepLargeFiles(ws: Workspace, retirement: Retirement): Promise<void> {
  const { id, anchors, worktree } = retirement;
  const store = lfsStore(ws.repository);
  if (!exists(store)) return;
  for (const oid of await unpushedLfsObjects(ws.git, Object.values(anchors), worktree.baseOid)) {
    share(lfsObjectPath(store, oid), retirementPath(ws, id, "lfs", oid));
  }
}

export function returnLargeFiles(ws: Workspace, { id }: Retirement): void {
  for (const { name } of listFolder(retirementPath(ws, id, "lfs"))) {
    if (name.endsWith(".partial")) continue;
    share(retirementPath(ws, id, "lfs", name), lfsObjectPath(lfsStore(ws.repository), name));
  }
}

/** LFS never edits an object, so a hard link is as good as a copy. */
function share(from: string, to: string): void {
  if (!exists(from) || exists(to)) return;
  Deno.mkdirSync(dirname(to), { recursive: true });
  try {
    Deno.linkSync(from, to);
  } catch {
    Deno.copyFileSync(from, `${to}.partial`);
    Deno.renameSync(`${to}.partial`, to);
  }
}
