import type { Change } from "../git/entries.ts";
import { parentsOf } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import type { Delta } from "./delta.ts";
import { merge } from "./merging.ts";

/** A live task's delta, and the same delta on top of the commit that it would be delivered to. */
export interface Contender extends Delta {
  changes: Change[];
  landed?: Delta;
}

/** The paths at which a delta conflicts with a commit, or else the delta on top of it. */
export async function tryOn(
  ws: Workspace,
  delta: Delta,
  commit: string,
): Promise<Delta | string[]> {
  if (delta.base === commit) return delta;
  const merged = await merge(ws, { base: delta.base, ours: commit, theirs: delta.tree });
  return merged.clean ? { base: commit, tree: merged.tree } : merged.conflicts;
}

/** The pairs that change one path, or where one has a file at a folder of the other. */
export function overlappingPairs<Task extends Contender>(tasks: Task[]): [Task, Task][] {
  const byPath = new Map<string, number[]>();
  for (const [index, { changes }] of tasks.entries()) {
    for (const { path } of changes) byPath.set(path, [...byPath.get(path) ?? [], index]);
  }
  const pairs = new Map<string, [Task, Task]>();
  for (const [path, owners] of byPath) {
    for (const other of [path, ...parentsOf(path)].flatMap((at) => byPath.get(at) ?? [])) {
      for (const owner of owners.filter((owner) => owner !== other)) {
        const [first, second] = [Math.min(owner, other), Math.max(owner, other)];
        pairs.set(`${first} ${second}`, [tasks[first]!, tasks[second]!]);
      }
    }
  }
  return [...pairs.values()];
}

/** The paths at which two tasks conflict with each other. */
export async function collide(ws: Workspace, a: Contender, b: Contender): Promise<string[]> {
  const [ours, theirs] = a.landed && a.landed.base === b.landed?.base
    ? [a.landed, b.landed]
    : [a, b];
  const merged = await merge(ws, { base: theirs.base, ours: ours.tree, theirs: theirs.tree });
  if (merged.clean) return [];
  if (ours.base === theirs.base) return merged.conflicts;
  // From different bases, a conflict may be with a commit that only one of them has.
  const own = new Set(a.changes.map(({ path }) => path));
  return merged.conflicts.filter((path) => own.has(path));
}
