import { conflictsWithCommits } from "../../delivery/codes.ts";
import { collide, type Contender, overlappingPairs, tryOn } from "../../delivery/collisions.ts";
import { isBaseBranch } from "../../delivery/concerns.ts";
import { isAncestor } from "../../git/commits.ts";
import { readRefs, shortRef } from "../../git/refs.ts";
import { isInPlace } from "../../store/ownership.ts";
import { liveWorktrees, type Worktree } from "../../store/worktrees.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import type { Row } from "../area.ts";
import { note, orUnreadable, type Survey } from "./notes.ts";

interface Task extends Contender {
  worktree: Worktree;
  /** Absent for a task that was not asked about. */
  row?: Row;
}

/** Says which of the rows' tasks would conflict with their base, or with any other live task. */
export async function noteConflicts(survey: Survey, rows: Row[]): Promise<void> {
  const { ws } = survey;
  const rowOf = ({ id }: Worktree) => rows.find(({ located }) => located.worktree?.id === id);
  const live = liveWorktrees(ws).filter((worktree) =>
    worktree.delivery !== "delivered" && worktree.path !== ws.repository.primary &&
    isInPlace(ws, worktree)
  );
  const tasks: Task[] = [];
  const read = (worktrees: Worktree[]) =>
    mapConcurrently(worktrees, (worktree) =>
      orUnreadable(ws, rowOf(worktree), async () => {
        const content = await survey.contentOf(worktree);
        if (content.changes.length > 0) tasks.push({ ...content, worktree, row: rowOf(worktree) });
      }));
  await read(live.filter(rowOf));
  if (tasks.length === 0) return;
  await read(live.filter((worktree) => !rowOf(worktree)));
  tasks.sort((a, b) => a.worktree.createdAt - b.worktree.createdAt);

  const pairs = overlappingPairs(tasks).filter((pair) => pair.some(({ row }) => row));
  const involved = new Set([...tasks.filter(({ row }) => row), ...pairs.flat()]);
  const baseRefs = new Set([...involved].flatMap(({ worktree }) => worktree.baseRef ?? []));
  const refs = baseRefs.size > 0 ? await readRefs(ws.git, [...baseRefs]) : undefined;
  await mapConcurrently([...involved], (task) => {
    const tip = refs?.get(task.worktree.baseRef ?? "")?.oid;
    return orUnreadable(ws, task.row, () => tryOnBases(survey, task, tip));
  });
  const found = new Map<[Task, Task], string[]>(pairs.map((pair) => [pair, []]));
  await mapConcurrently(pairs, (pair) =>
    orUnreadable(ws, pair[0].row ?? pair[1].row, async () => {
      found.set(pair, await collide(ws, ...pair));
    }));
  for (const [[a, b], paths] of found) {
    if (paths.length > 0) noteRival(a, b, paths), noteRival(b, a, paths);
  }
}

/** Tries the base branch, and its local counterpart in the primary, which is where finish goes. */
async function tryOnBases({ ws, primary }: Survey, task: Task, tip: string | undefined) {
  const { worktree, row } = task;
  const targets = new Map(tip ? [[tip, shortRef(worktree.baseRef!)]] : []);
  if (primary?.branch && isBaseBranch(ws, worktree, primary.branch)) {
    const behind = primary.commit !== task.base &&
      await isAncestor(ws.git, primary.commit, task.base);
    if (!behind) targets.set(primary.commit, primary.branch);
  }
  for (const [commit, branch] of targets) {
    const result = await tryOn(ws, task, commit);
    if (!Array.isArray(result)) task.landed = result;
    else if (row) {
      const message = `It would conflict with ${branch}`;
      const conflict = conflictsWithCommits(worktree, branch, result);
      note(row, { ...conflict, message, details: { with: branch } }, "conflict");
    }
  }
}

function noteRival({ row }: Task, { worktree: { name } }: Task, paths: string[]): void {
  if (!row) return;
  const message = `It would conflict with the task ${name}`;
  const hint = "Finish one of them, then merge the primary's branch into the other.";
  note(row, { code: "conflict", message, hint, paths, details: { with: name } }, "conflict");
}
