import { dirname, join } from "node:path";
import {
  obstructingParent,
  removeEmptyFolder,
  removeFile,
  unlessMissing,
} from "../system/files.ts";
import { copyItem, holdsContent, type Item, look, sameContent } from "./disk.ts";

/** An item whose bytes are kept in `copy`, a path relative to the folder of copies. */
export interface Kept extends Item {
  copy?: string;
}

/** One atomic change on disk. Swapping `from` and `to` takes it back. */
export interface FileStep {
  path: string;
  from: Kept | null;
  to: Kept | null;
}

/** A checkout's root, and the folder with the copies that its steps name. */
export interface Places {
  root: string;
  copies: string;
}

/** One byte for each step, set while the step may have been taken. */
const MARKS = "marks";

/** Takes the steps in order. Stops at a path that no longer is as it was read, and returns it. */
export function takeSteps(places: Places, steps: readonly FileStep[]): string | undefined {
  using marks = Deno.openSync(join(places.copies, MARKS), { create: true, write: true });
  for (const [index, step] of steps.entries()) {
    mark(marks, index, 1);
    if (take(places, step)) continue;
    mark(marks, index, 0);
    return step.path;
  }
}

/** Takes back every step that was taken. Returns the paths that someone has changed since. */
export function takeBackSteps(places: Places, steps: readonly FileStep[]): string[] {
  const taken = unlessMissing(() => Deno.readFileSync(join(places.copies, MARKS)));
  if (!taken) return [];
  using marks = Deno.openSync(join(places.copies, MARKS), { write: true });
  const changed: string[] = [];
  for (const [index, { path, from, to }] of [...steps.entries()].reverse()) {
    if (!taken[index]) continue;
    if (!obstructingParent(places.root, path)) removeFile(partPath(places, path));
    if (matches(places, path, from) || take(places, { path, from: to, to: from })) {
      mark(marks, index, 0);
    } else {
      changed.push(path);
    }
  }
  return changed;
}

/** Whether a path holds exactly this item, byte for byte and mode for mode. */
export function matches({ root, copies }: Places, path: string, item: Kept | null): boolean {
  const seen = look(root, path);
  if (!seen || !item) return !seen && !item;
  if (seen.kind !== item.kind) return false;
  return item.kind === "folder" ||
    seen.mode === item.mode && sameContent(item, join(root, path), join(copies, item.copy!));
}

function take(places: Places, { path, from, to }: FileStep): boolean {
  const target = join(places.root, path);
  if (from?.kind === "folder") {
    // A folder that has gained files stays. A step that needs its place then fails.
    if (matches(places, path, from)) removeEmptyFolder(target);
    return true;
  }
  if (obstructingParent(places.root, path)) return false;
  if (to?.kind === "folder") {
    if (look(places.root, path)) return matches(places, path, to);
    Deno.mkdirSync(target, { recursive: true });
    if (to.mode) Deno.chmodSync(target, to.mode);
    return true;
  }
  const part = partPath(places, path);
  if (holdsContent(to)) {
    Deno.mkdirSync(dirname(target), { recursive: true });
    copyItem(to, join(places.copies, to.copy!), part);
  }
  // Checked last, so that as little as possible can happen before the write.
  if (!matches(places, path, from)) return removeFile(part), false;
  if (to) Deno.renameSync(part, target);
  else Deno.removeSync(target);
  return true;
}

/** Where a file is written before it is renamed into place. */
function partPath({ root, copies }: Places, path: string): string {
  return join(root, dirname(path), `.wt-${copies.slice(-12)}.part`);
}

function mark(marks: Deno.FsFile, index: number, value: number): void {
  marks.seekSync(index, Deno.SeekMode.Start);
  marks.writeSync(Uint8Array.of(value));
}
