import { readEras } from "../git/branch_states.ts";
import type { Head } from "../git/heads.ts";
import { readRefs } from "../git/refs.ts";
import { refreshWorktree, updateWorktree } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";

/** A worktree whose HEAD is not on its recorded branch. */
export interface Stray {
  worktree: Worktree;
  head: Head;
}

/**
 * Gives each stray whose branch was renamed the new name. The reflog decides: a switch to another
 * branch is no rename, even if the old one has since been deleted. `otherNames` are the branches
 * to look at besides the checked-out ones.
 */
export async function followRenames(
  ws: Workspace,
  strays: readonly Stray[],
  otherNames: readonly string[],
): Promise<void> {
  const names = new Set([...strays.flatMap(({ head }) => head.branch ?? []), ...otherNames]);
  const logs = await readEras(ws.git, [...names]);
  for (const { worktree, head } of strays) {
    const ref = `refs/heads/${worktree.branch}`;
    for (const name of new Set([head.branch ?? "", ...otherNames])) {
      const era = logs.get(name)?.findLast(({ renamedFrom }) => renamedFrom === worktree.branch);
      if (!era || name === worktree.branch) continue;
      // An older rename, or one that left HEAD behind, may be of an earlier branch of this name.
      const certain = name === head.branch && era.steps[0]!.time + 999 >= worktree.createdAt;
      if (!certain && (await readRefs(ws.git, [ref])).has(ref)) continue;
      ws.store.transaction(() => {
        if (refreshWorktree(ws, worktree).branch !== worktree.branch) return;
        updateWorktree(ws, worktree, { branch: name });
      });
      break;
    }
  }
}
