import { basename, dirname, join } from "node:path";
import { warn } from "../../context.ts";
import { listCheckouts, moveCheckout } from "../../git/checkouts.ts";
import { linkedGitDir } from "../../git/links.ts";
import { logChore } from "../../journal/chores.ts";
import { carryOut } from "../../journal/intents.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { exists, removeFile } from "../../system/files.ts";
import { newId } from "../../system/text.ts";
import { changedSince } from "../../system/trees.ts";
import type { Workspace } from "../../workspace.ts";
import { beginCreation, resumeCreation } from "../../worktrees/creation.ts";
import { type SealedSpare, strayStagingPaths } from "../../worktrees/spares.ts";
import { belongsElsewhere, removeStaged, stagedGitDir } from "../../worktrees/staging.ts";

/** Removes a spare. One that someone has worked in is kept, as an ordinary checkout. */
export async function dropSpare(ws: Workspace, spare: SealedSpare): Promise<void> {
  if (isOurs(ws, spare.path) && await holdsWork(ws, spare)) {
    // Without a seal nothing can take it, and it counts as a stray.
    await withLock(ws, "repository", () => removeFile(spare.seal));
    return await rescueStrays(ws);
  }
  const seed = { id: newId() };
  await withLock(ws, worktreeLock(seed), async (ws) => {
    const request = {
      operation: "spare",
      seed,
      commit: spare.commit,
      baseDir: dirname(spare.path),
    };
    const offered = [spare];
    const nextSpare = () => Promise.resolve(offered.pop());
    const { intent } = await beginCreation(ws, { ...request, nextSpare });
    await carryOut(ws, intent, resumeCreation, () => resumeCreation(ws, intent));
  });
}

function isOurs(ws: Workspace, staged: string): boolean {
  return exists(staged) && !belongsElsewhere(ws, staged);
}

/** Whether anything but the installed dependencies was touched since the spare was sealed. */
async function holdsWork(ws: Workspace, { path, seal, outputs, commit }: SealedSpare) {
  const checkout = (await listCheckouts(ws.git)).find((checkout) => checkout.path === path);
  if (checkout && (checkout.branch || checkout.head !== commit || checkout.locked !== null)) {
    return true;
  }
  // After a move of the repository, git rewrites the .git file.
  const except = [".git", ...outputs].map((name) => join(path, name));
  return await changedSince(ws.context, [path], seal, except);
}

/** Gives hidden checkouts that nothing accounts for a visible name. It never deletes one. */
export function rescueStrays(ws: Workspace): Promise<void> {
  return withLock(ws, "repository", async (ws) => {
    for (const path of strayStagingPaths(ws)) {
      if (!isOurs(ws, path)) await removeStaged(ws, path);
      // With its link broken, git cannot move it until `wt doctor` has mended that.
      if (!isOurs(ws, path) || linkedGitDir(path) !== stagedGitDir(ws, path)) continue;
      const visible = join(dirname(path), basename(path).replace(".wt-", "changed-spare-"));
      await moveCheckout(ws.git, path, visible);
      const message = `Someone changed a spare. It has left the pool, and is kept at ${visible}`;
      warn(ws.context, message);
      logChore(ws, message);
    }
  });
}
