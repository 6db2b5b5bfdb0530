import { failure } from "../../errors.ts";
import { findCheckout } from "../../store/locate.ts";
import { listRetirements } from "../../store/retirements.ts";
import { retiredWorktrees, type Worktree } from "../../store/worktrees.ts";
import { nearest } from "../../system/suggest.ts";
import type { Workspace } from "../../workspace.ts";

export interface RetiredWorktree {
  worktree: Worktree;
  retiredAt: number;
}

/** The worktrees that can be restored, the last one retired first. */
export function listRetired(ws: Workspace): RetiredWorktree[] {
  const times = new Map(listRetirements(ws).reverse().map((r) => [r.worktree.id, r.retiredAt]));
  return retiredWorktrees(ws)
    .map((worktree) => ({ worktree, retiredAt: times.get(worktree.id) ?? worktree.createdAt }))
    .sort((a, b) => b.retiredAt - a.retiredAt);
}

/** Like `locate`, but a retired worktree wins over a live one that has its branch name. */
export async function locateRetired(ws: Workspace, query: string): Promise<Worktree> {
  const retired = listRetired(ws).map(({ worktree }) => worktree);
  const found = retired.find(({ name }) => name === query) ??
    retired.find(({ branch }) => branch === query) ?? (await findCheckout(ws, query))?.worktree;
  if (found) return found;
  const meant = nearest(query, retired.map(({ name }) => name));
  throw failure("not_found", `No retired worktree has the name, branch or path "${query}"`, {
    hint: `${
      meant ? `The closest is ${meant}. ` : ""
    }\`wt list --all\` shows them all; \`wt doctor\` finds any that this database lacks.`,
  });
}
