import { shortRef } from "../git/refs.ts";
import { foreignWorktrees } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import type { Base } from "./base.ts";

// Someone else's code stays foreign in whichever worktree it is checked out next.

export function isForeignBranch(ws: Workspace, branch: string): boolean {
  return foreignWorktrees(ws).some((worktree) => worktree.branch === branch);
}

/** `typed` is what the user gave as the base, such as `pr-7~1`. */
export function isForeignBase(ws: Workspace, { ref }: Base, typed: unknown): boolean {
  if (ref) return ref.startsWith("refs/heads/") && isForeignBranch(ws, shortRef(ref));
  const start = typeof typed === "string" ? typed.split(/[~^]|@\{/)[0] : "HEAD";
  return foreignWorktrees(ws).some(({ branch, path }) =>
    branch === start || (start === "HEAD" && path === ws.repository.current)
  );
}
