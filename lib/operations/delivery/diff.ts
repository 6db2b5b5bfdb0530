import { scratchWorkspace } from "../../delivery/checkout.ts";
import { readDelta } from "../../delivery/delta.ts";
import { type DiffSummary, readPatch, summariseDiff } from "../../git/diff.ts";
import type { Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";

/** The files of a task's delta, uncommitted work included. Writes nothing. */
export async function summariseDelta(ws: Workspace, worktree: Worktree): Promise<DiffSummary> {
  using scratch = scratchWorkspace(ws);
  const { base, tree } = await readDelta(scratch, worktree);
  return await summariseDiff(scratch.git, base, tree);
}

/** The same with a patch. `binary` adds the data that `git apply` needs for binary files. */
export async function diffDelta(
  ws: Workspace,
  worktree: Worktree,
  { binary = false }: { binary?: boolean } = {},
): Promise<DiffSummary & { patch: Uint8Array }> {
  using scratch = scratchWorkspace(ws);
  const { base, tree } = await readDelta(scratch, worktree);
  const [summary, patch] = await Promise.all([
    summariseDiff(scratch.git, base, tree),
    readPatch(scratch.git, base, tree, { binary }),
  ]);
  return { ...summary, patch };
}
