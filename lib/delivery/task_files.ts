import { diffTrees, entriesBy } from "../git/entries.ts";
import { viewIndex } from "../git/index_edits.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import { planFileArrival } from "./arrival.ts";
import { scratchWorkspace } from "./checkout.ts";
import { refuse } from "./codes.ts";
import { prepareSteps } from "./file_plan.ts";
import type { FileStep } from "./file_steps.ts";
import { copiesPath } from "./records.ts";

/** The steps that take a task's own files from the snapshot `from` to the tree `to`. */
export async function rewriteTaskFiles(
  ws: Workspace,
  { name, path }: Worktree,
  { from, to, copies }: { from: string; to: string; copies: string },
): Promise<FileStep[]> {
  using scratch = scratchWorkspace(ws);
  const changes = await diffTrees(ws.git, from, to);
  const view = await viewIndex(ws.git.at(path), changes.map(({ path }) => path));
  // The snapshot has the task's untracked files too, so here they count as tracked.
  const known = { ...view, entries: entriesBy(changes, "from") };
  const { files, overlaps } = await planFileArrival(scratch, path, changes, known);
  if (overlaps.length === 0) {
    return await prepareSteps(scratch.git.at(path), files, copiesPath(ws, copies));
  }
  throw refuse({
    code: "conflict",
    message: `Files in ${name} are in the way`,
    hint: "Move them, then run the command again.",
    paths: overlaps,
  });
}
