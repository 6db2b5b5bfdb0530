import { diffTrees, type Entries, treeOf } from "../git/entries.ts";
import { type Merge, type MergeSides, mergeTrees } from "../git/merge.ts";
import type { Workspace } from "../workspace.ts";

export interface MergedEntries {
  entries: Entries;
  /** When there are any, `entries` holds `ours` for them. */
  conflicts: string[];
}

/** Applies the change from `base` to `theirs` onto `ours`. */
export function merge(ws: Workspace, sides: MergeSides): Promise<Merge> {
  return mergeTrees(ws.git, ws.repository.config, sides);
}

/** The same for a few paths, which each side must list. Git is asked only if both sides changed. */
export async function mergeEntries(
  ws: Workspace,
  sides: Record<keyof MergeSides, Entries>,
): Promise<MergedEntries> {
  const paths = [...sides.ours.keys()];
  const equal = (a: Entries, b: Entries) => paths.every((path) => a.get(path) === b.get(path));
  const only = (side: Entries) => new Map(paths.map((path) => [path, side.get(path) ?? null]));
  if (equal(sides.ours, sides.base) || equal(sides.ours, sides.theirs)) {
    return { entries: only(sides.theirs), conflicts: [] };
  }
  const [base, ours, theirs] = await Promise.all([
    treeOf(ws.git, only(sides.base)),
    treeOf(ws.git, sides.ours),
    treeOf(ws.git, only(sides.theirs)),
  ]);
  const merged = await merge(ws, { base, ours, theirs });
  if (merged.clean) {
    const entries = new Map(sides.ours);
    for (const { path, to } of await diffTrees(ws.git, ours, merged.tree)) entries.set(path, to);
    return { entries, conflicts: [] };
  }
  // Git names a file that a folder displaced `path~side`.
  const named = new Set(merged.conflicts.map((path) => path.replace(/~[0-9a-f]{40,}$/, "")));
  const conflicts = paths.filter((path) => named.has(path));
  if (conflicts.length === 0) return { entries: sides.ours, conflicts: paths };
  const others = new Map([...sides.ours].filter(([path]) => !named.has(path)));
  const rest = await mergeEntries(ws, { ...sides, ours: others });
  return {
    entries: new Map([...sides.ours, ...rest.entries]),
    conflicts: [...conflicts, ...rest.conflicts],
  };
}
