import { join } from "node:path";
import { type Change, entriesBy, isExecutable } from "../git/entries.ts";
import { exportEntries } from "../git/export_entries.ts";
import type { Git } from "../git/git.ts";
import { listFolder, makePrivateFolder, parentsOf } from "../system/files.ts";
import { refuse, staleLocal } from "./codes.ts";
import { copyItem, holdsContent, type Item, look, type Seen } from "./disk.ts";
import type { FileStep, Kept } from "./file_steps.ts";

/** A file to write or delete. `from` is the entry of what lies there now. */
export interface FileWrite extends Change {
  seen: Seen | null;
  /** The absolute path of a copy with the exact bytes to write. Otherwise git checks `to` out. */
  source?: Item & { path: string };
}

export interface FilePlan {
  writes: FileWrite[];
  /** By path, with their modes. Mode 0 leaves a new folder's mode to the system. */
  removedFolders: Map<string, number>;
  addedFolders: Map<string, number>;
  /** What lies in the way of a write. */
  obstacles: string[];
}

export interface FolderWishes {
  /** Folders that must exist afterwards, with their modes. */
  wanted: Map<string, number>;
  /** Folders to remove if nothing is left in them. */
  spare: Iterable<string>;
}

/** Works out which folders the writes need and empty, and what is in their way. Only looks. */
export function planFiles(root: string, writes: FileWrite[], wishes: FolderWishes): FilePlan {
  const written = writes.filter(({ to }) => to).map(({ path }) => path);
  const gone = new Set(writes.filter(({ to }) => !to).map(({ path }) => path));
  const needed = new Set([...written, ...wishes.wanted.keys()].flatMap(parentsOf));
  for (const folder of wishes.wanted.keys()) needed.add(folder);
  const plan: FilePlan = {
    writes,
    removedFolders: new Map(),
    addedFolders: new Map(),
    obstacles: [],
  };
  const children = (folder: string) =>
    listFolder(join(root, folder)).map(({ name }) => `${folder}/${name}`);
  const remove = (folder: string, { mode }: Item) => {
    plan.removedFolders.set(folder, mode);
    gone.add(folder);
  };
  const clear = (path: string): void => {
    const item = look(root, path);
    if (!item || gone.has(path)) return;
    if (item.kind !== "folder") return void plan.obstacles.push(path);
    children(path).forEach(clear);
    remove(path, item);
  };

  for (const { path, to, seen } of writes) if (to && seen && !holdsContent(seen)) clear(path);
  for (const folder of needed) {
    const item = look(root, folder);
    if (!item || gone.has(folder)) plan.addedFolders.set(folder, wishes.wanted.get(folder) ?? 0);
    else if (item.kind !== "folder") plan.obstacles.push(folder);
  }
  for (const folder of [...new Set(wishes.spare)].sort().reverse()) {
    const item = needed.has(folder) ? null : look(root, folder);
    if (item?.kind === "folder" && children(folder).every((path) => gone.has(path))) {
      remove(folder, item);
    }
  }
  return plan;
}

/** Saves the bytes before and after into `copies`, and returns the steps from one to the other. */
export async function prepareSteps(git: Git, plan: FilePlan, copies: string): Promise<FileStep[]> {
  for (const side of ["before", "after"]) makePrivateFolder(join(copies, side));
  // Attributes that are being written decide how the other files are, so git is shown them too.
  const shown = plan.writes.filter(({ path, source }) =>
    !source || path.endsWith(".gitattributes")
  );
  await exportEntries(git, entriesBy(shown, "to"), join(copies, "new"));
  const files = plan.writes.map((write, number): FileStep => ({
    path: write.path,
    from: keepBefore(git.cwd, write, copies, `before/${number}`),
    to: write.to ? keepAfter(write, copies, `after/${number}`) : null,
  }));
  const folders = (modes: Map<string, number>) =>
    [...modes.keys()].sort().map((path) => (
      { path, item: { kind: "folder", mode: modes.get(path)! } as const }
    ));
  return [
    ...files.filter(({ to }) => !to),
    ...folders(plan.removedFolders).reverse().map(({ path, item }) => (
      { path, from: item, to: null }
    )),
    ...folders(plan.addedFolders).map(({ path, item }) => ({ path, from: null, to: item })),
    ...files.filter(({ to }) => to),
  ];
}

function keepBefore(root: string, write: FileWrite, copies: string, copy: string): Kept | null {
  const { path, seen } = write;
  if (!seen || !holdsContent(seen)) return null;
  const unchanged = () => look(root, path)?.stamp === seen.stamp;
  if (unchanged()) copyItem(seen, join(root, path), join(copies, copy));
  if (!unchanged()) throw refuse(staleLocal("A file", [path]));
  return { kind: seen.kind, mode: seen.mode, copy };
}

function keepAfter(
  { path, from, to, seen, source }: FileWrite,
  copies: string,
  name: string,
): Kept {
  if (source) {
    copyItem(source, source.path, join(copies, name));
    return { kind: source.kind, mode: source.mode, copy: name };
  }
  const { kind, mode } = look(join(copies, "new"), path)!;
  const copy = `new/${path}`;
  if (kind !== "file" || seen?.kind !== "file") return { kind, mode, copy };
  // Git knows only the executable bit. The rest of the mode is the user's.
  if (isExecutable(from) === isExecutable(to)) return { kind, mode: seen.mode, copy };
  const executable = isExecutable(to) ? (seen.mode & 0o444) >> 2 : 0;
  return { kind, mode: seen.mode & ~0o111 | executable, copy };
}
