import { diffTrees, type Entries, entriesBy } from "../git/entries.ts";
import type { Head } from "../git/head.ts";
import { editsFor, type IndexEdit, viewIndex } from "../git/index_edits.ts";
import type { Workspace } from "../workspace.ts";
import { type Condition, previewDetached } from "./codes.ts";
import { holdsContent } from "./disk.ts";
import { type FilePlan, type FileWrite, planFiles } from "./file_plan.ts";
import type { FileStep } from "./file_steps.ts";
import { readLocalWork } from "./local_work.ts";
import { mergeEntries } from "./merging.ts";
import { copiesPath, type Receipt } from "./records.ts";

/** How a preview would leave the primary, or why that cannot be shown to be safe. */
export type Departure = { files: FilePlan; index: IndexEdit[] } | { blocked: Condition };

/** The entry that `git add --intent-to-add` makes, with SHA-1 or SHA-256. */
const EMPTY_BLOB = / (e69de29bb2d1d6434b8b|473a0f4c3be8a93681a2)/;

/** Plans an undo that keeps all later work. Only looks, but `ws` gets what the new index needs. */
export async function planDeparture(
  ws: Workspace,
  scratch: Workspace,
  root: string,
  head: Head,
  receipt: Receipt,
): Promise<Departure> {
  const committed = entriesBy(receipt.paths, "from");
  for (const { path, to } of await diffTrees(ws.git, receipt.head, head.commit)) {
    if (committed.has(path)) committed.set(path, to);
  }
  const [inCommits, files, index] = await Promise.all([
    findInCommits(scratch, receipt, committed),
    planFileDeparture(scratch, root, receipt),
    planIndexDeparture(ws, root, receipt, committed),
  ]);
  const reasons: [string, string[]][] = [
    ["later commits hold or overlap it", inCommits],
    ["later edits overlap it", files.obstacles],
    ["staged changes overlap it", index.conflicts],
  ];
  const [why, paths] = reasons.find(([, paths]) => paths.length > 0) ?? [];
  if (why) return { blocked: previewDetached(receipt.worktree, why, paths) };
  return { files, index: index.edits };
}

/** Takes the delta out of some entries. */
function revert(ws: Workspace, { paths }: Receipt, ours: Entries) {
  return mergeEntries(ws, { base: entriesBy(paths, "to"), ours, theirs: entriesBy(paths, "from") });
}

/** Where commits made since hold some of the preview. What the user had before is theirs. */
async function findInCommits(ws: Workspace, receipt: Receipt, committed: Entries) {
  const moved: Entries = new Map();
  for (const { path, from, before, after } of receipt.paths) {
    const entry = committed.get(path)!;
    if (before !== after && entry !== from && entry !== before) moved.set(path, entry);
  }
  const { entries, conflicts } = await revert(ws, receipt, moved);
  return [...conflicts, ...moved.keys().filter((path) => entries.get(path) !== moved.get(path))];
}

async function planFileDeparture(scratch: Workspace, root: string, receipt: Receipt) {
  const touched = receipt.paths.filter(({ before, after }) => before !== after);
  const [base, theirs] = [entriesBy(touched, "after"), entriesBy(touched, "before")];
  const { entries: now, seen } = await readLocalWork(scratch, root, base, receipt);
  const merged = await mergeEntries(scratch, { base, ours: now, theirs });
  const saved = new Map(receipt.steps.flatMap((s) => holdsContent(s.from) ? [[s.path, s]] : []));
  const writes = touched.flatMap(({ path, before }) => {
    const to = merged.entries.get(path)!;
    const write = { path, from: now.get(path)!, to, seen: seen.get(path)! };
    if (write.from === to) return [];
    return to && to === before ? fromCopy(scratch, receipt, write, saved.get(path)!) : write;
  });
  const folders = (side: "from" | "to") =>
    new Map(
      receipt.steps.flatMap(({ path, [side]: item }) =>
        item?.kind === "folder" ? [[path, item.mode]] : []
      ),
    );
  const plan = planFiles(root, writes, { wanted: folders("from"), spare: folders("to").keys() });
  return { ...plan, obstacles: [...merged.conflicts, ...plan.obstacles] };
}

/** A tree has neither the raw bytes nor the full mode, so they come from the saved copy. */
function fromCopy(ws: Workspace, { copies }: Receipt, write: FileWrite, step: FileStep): FileWrite {
  const { kind, mode, copy } = step.from!;
  const modeIsTheUsers = step.to?.mode === mode && write.seen?.kind === kind;
  const path = copiesPath(ws, copies, copy!);
  return { ...write, source: { kind, mode: modeIsTheUsers ? write.seen!.mode : mode, path } };
}

/** Previewed content that the user has staged since must leave the index too. */
async function planIndexDeparture(
  ws: Workspace,
  root: string,
  receipt: Receipt,
  committed: Entries,
): Promise<{ edits: IndexEdit[]; conflicts: string[] }> {
  const view = await viewIndex(ws.git.at(root), receipt.paths.map(({ path }) => path));
  const restaged: Entries = new Map();
  for (const { path, staged, to } of receipt.paths) {
    const entry = view.entries.get(path)!;
    if (entry === staged || entry === committed.get(path)) continue;
    restaged.set(path, !staged && EMPTY_BLOB.test(entry ?? "") ? to : entry);
  }
  const { entries, conflicts } = await revert(ws, receipt, restaged);
  const unmerged = view.obstacles.filter((path) => committed.has(path));
  return { edits: editsFor(view, entries), conflicts: [...conflicts, ...unmerged] };
}
