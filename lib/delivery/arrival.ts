import { join } from "node:path";
import { type Change, type Entries, entriesBy, type Entry, isGitlink } from "../git/entries.ts";
import { editsFor, type IndexEdit, type IndexView, viewIndex } from "../git/index_edits.ts";
import { isWithin, parentsOf } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { look } from "./disk.ts";
import { type FilePlan, planFiles } from "./file_plan.ts";
import { readLocalWork } from "./local_work.ts";
import { mergeEntries } from "./merging.ts";
import type { PreviewedPath, Receipt } from "./records.ts";

/** How changes would come into a checkout's files, around the work that is there. */
export interface FileArrival {
  files: FilePlan;
  paths: PreviewedPath[];
  /** Where local work and the changes do not merge. The plan leaves those files alone. */
  overlaps: string[];
  /** Where the user took a part of the preview out. The plan leaves those files alone too. */
  takenOut: string[];
  /** Files that a sparse checkout leaves out. */
  hidden: string[];
}

export interface Arrival extends FileArrival {
  /** What keeps staged work staged once the changes are committed. */
  index: IndexEdit[];
}

/** Plans files and index. Only looks, but `ws` gets the objects that the new index needs. */
export async function planArrival(
  ws: Workspace,
  scratch: Workspace,
  root: string,
  changes: Change[],
  receipt?: Receipt,
): Promise<Arrival> {
  const view = await viewIndex(ws.git.at(root), changes.map(({ path }) => path));
  const [arrival, staged] = await Promise.all([
    planFileArrival(scratch, root, changes, view, receipt),
    mergeEntries(ws, {
      base: entriesBy(changes, "from"),
      ours: view.entries,
      theirs: entriesBy(changes, "to"),
    }),
  ]);
  const overlaps = new Set([...arrival.overlaps, ...staged.conflicts, ...view.obstacles]);
  return { ...arrival, overlaps: [...overlaps].sort(), index: editsFor(view, staged.entries) };
}

/** Plans the files alone. */
export async function planFileArrival(
  scratch: Workspace,
  root: string,
  changes: Change[],
  view: IndexView,
  receipt?: Receipt,
): Promise<FileArrival> {
  const hidden = new Set([...view.skipped].filter((path) => !look(root, path)));
  // A submodule's folder is its own checkout, which is never written.
  const onDisk = (path: string, entry: Entry) =>
    hidden.has(path) || isGitlink(entry) ? null : entry;
  const visible = changes.map(({ path, from, to }) => (
    { path, from: onDisk(path, from), to: onDisk(path, to) }
  ));
  const [base, theirs] = [entriesBy(visible, "from"), entriesBy(visible, "to")];
  const { entries: now, seen } = await readLocalWork(scratch, root, base, receipt);

  const previewed = new Map(receipt?.paths.map((path) => [path.path, path]));
  const inPlace = new Set(changes.flatMap(({ path, from, to }) => {
    const last = previewed.get(path);
    return last && last.from === from && last.to === to && last.after === now.get(path) ? path : [];
  }));
  const merged = inPlace.size === changes.length
    ? { entries: now, conflicts: [] }
    : await mergeEntries(scratch, { base, ours: now, theirs });
  // An untracked or ignored file is the user's alone, even where a merge would succeed.
  const untracked = visible.flatMap(({ path, from, to }) => {
    const tracked = from && view.entries.get(path);
    const local = now.get(path);
    return local && local !== to && !tracked && !previewed.has(path) ? path : [];
  });
  const overlaps = new Set([...merged.conflicts, ...untracked].filter((at) => !inPlace.has(at)));
  const unwritten = changes.map(({ path }) => path).filter((path) =>
    !inPlace.has(path) && !overlaps.has(path) && merged.entries.get(path) !== now.get(path)
  );
  // Taking out a part may have been deliberate. Taking out all of it is an undo by hand.
  const partly = receipt && unwritten.length > 0 && await holdsAnyOf(scratch, receipt, now);
  const written = new Set(partly ? [] : unwritten);

  const paths = changes.map((change): PreviewedPath => {
    const { path } = change;
    const before = now.get(path)!;
    const after = written.has(path) ? merged.entries.get(path)! : before;
    return { ...change, before, after, staged: view.entries.get(path)! };
  });
  const writes = paths.filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => ({ path, from: before, to: after, seen: seen.get(path)! }));
  const submodules = (side: "from" | "to") =>
    changes.flatMap((change) =>
      isGitlink(change[side]) && !hidden.has(change.path) ? change.path : []
    );
  const emptied = writes.flatMap(({ path, to }) => to ? [] : parentsOf(path));
  const files = planFiles(root, writes, {
    wanted: new Map(submodules("to").map((path) => [path, 0])),
    spare: [...emptied, ...submodules("from")]
      .filter((folder) => !isWithin(scratch.context.cwd, join(root, folder))),
  });
  return {
    files,
    paths,
    overlaps: [...overlaps, ...files.obstacles],
    takenOut: partly ? unwritten : [],
    hidden: [...hidden],
  };
}

/** Whether an undo of the preview would still change any of these files. */
async function holdsAnyOf(scratch: Workspace, { paths }: Receipt, now: Entries): Promise<boolean> {
  const touched = paths.filter(({ path, before, after }) => before !== after && now.has(path));
  const ours = new Map(touched.map(({ path }) => [path, now.get(path)!]));
  const sides = { base: entriesBy(touched, "after"), ours, theirs: entriesBy(touched, "before") };
  const { entries, conflicts } = await mergeEntries(scratch, sides);
  return conflicts.length > 0 || touched.some(({ path }) => entries.get(path) !== ours.get(path));
}
