import { join } from "node:path";
import { warn } from "../context.ts";
import type { CopiedFile } from "../store/local_files.ts";
import type { LocalFileFate, SavedFile } from "../store/retirements.ts";
import { budgetBytes, hasContent, MIB, usedBytes } from "../store/saved_contents.ts";
import type { Store } from "../store/store.ts";
import { lstat, obstructingParent, parentsOf } from "../system/files.ts";
import { encode, formatBytes, sha256 } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type Blocker, blockOn } from "./blockers.ts";

const LIMITS = { files: 64, fileBytes: MIB, totalBytes: 4 * MIB };

export interface LocalBackup {
  files: LocalFileFate[];
  /** By SHA-256. */
  contents: Map<string, Uint8Array>;
  blockers: Blocker[];
}

interface Present {
  path: string;
  copied: CopiedFile | null;
  size: number;
}

/** Decides what becomes of each local file, and reads those that go into the database. */
export async function planBackup(
  ws: Workspace,
  root: string,
  { copied, included }: { copied: CopiedFile[]; included: string[] },
  { setAside, retry }: { setAside: boolean; retry: string },
): Promise<LocalBackup> {
  const backup: LocalBackup = { files: [], contents: new Map(), blockers: [] };
  const settle = (fate: "absent" | "shared" | "aside", files: Omit<Present, "size">[]) => {
    for (const { path, copied } of files) backup.files.push({ path, copied, fate });
  };
  const overflow = (files: Omit<Present, "size">[], code: string, message: string, or: string) => {
    const hint = `${or}, or move them into the retirement: \`${retry} --set-aside\`.`;
    settle("aside", files);
    if (!setAside) backup.blockers.push(...blockOn(files.map((f) => f.path), code, message, hint));
  };
  const present: Present[] = [];
  const known = copied.map((copied) => ({ path: copied.path, copied }));
  for (const file of [...known, ...included.map((path) => ({ path, copied: null }))]) {
    const info = fileInfo(root, file.path);
    if (info) present.push({ ...file, size: info.size });
    else settle("absent", [file]);
  }

  const shared = leaveToPrimary(present, ({ path }) => equalsPrimary(ws, root, path));
  settle("shared", [...shared]);
  const own = present.filter((file) => !shared.has(file)).sort((a, b) => a.size - b.size);
  let fitting = Math.min(own.length, LIMITS.files);
  while (!fits(own.slice(0, fitting))) fitting--;
  const limits = `${LIMITS.files} files, 1 MiB each, 4 MiB in all`;
  overflow(
    own.slice(fitting),
    "over_limit",
    `Local files exceed the limits (${limits})`,
    "Delete them",
  );

  const saved: SavedFile[] = [];
  for (const { path, copied } of own.slice(0, fitting)) {
    const { bytes, ...facts } = await readLocalFile(root, path);
    backup.contents.set(facts.sha256, bytes);
    saved.push({ path, copied, fate: "saved", ...facts });
  }
  const full = !fitsBudget(ws.store, backup.contents);
  const unsaved = saved.filter((file) =>
    full && file.size > 0 && !hasContent(ws.store, file.sha256)
  );
  for (const { sha256 } of unsaved) backup.contents.delete(sha256);
  overflow(
    unsaved,
    "storage_full",
    `Saving local files would exceed the budget of ${formatBytes(budgetBytes(ws.store))}`,
    "Make room with `wt storage --limit <MiB>` or `wt storage forget`",
  );
  backup.files.push(...saved.filter((file) => !unsaved.includes(file)));
  return backup;
}

/** A backup that adds no bytes always fits. */
export function fitsBudget(store: Store, contents: LocalBackup["contents"]): boolean {
  const added = [...contents].filter(([sha256]) => !hasContent(store, sha256))
    .reduce((sum, [, bytes]) => sum + bytes.length, 0);
  return added === 0 || usedBytes(store) + added <= budgetBytes(store);
}

function fits(files: Present[]): boolean {
  return files.length <= LIMITS.files && files.every(({ size }) => size <= LIMITS.fileBytes) &&
    files.reduce((sum, { size }) => sum + size, 0) <= LIMITS.totalBytes;
}

/** Oversized files go first, then the fullest folders, so that a lone `.env` is still saved. */
function leaveToPrimary(files: Present[], isEqual: (file: Present) => boolean): Set<Present> {
  const oversized = ({ size }: Present) => size > LIMITS.fileBytes;
  const shared = new Set(files.filter((file) => oversized(file) && isEqual(file)));
  const small = files.filter((file) => !oversized(file));
  const weight = (group: Present[]) =>
    group.reduce((sum, { size }) => sum + size / LIMITS.totalBytes + 1 / LIMITS.files, 0);
  const groups = [...Map.groupBy(small, ({ path }) => parentsOf(path)[0] ?? path).values()];
  let remaining = small;
  for (const group of groups.sort((a, b) => weight(b) - weight(a))) {
    if (fits(remaining)) break;
    for (const file of group.filter(isEqual)) shared.add(file);
    remaining = remaining.filter((file) => !shared.has(file));
  }
  return shared;
}

/** A file or a link that really lies in the checkout, and not behind a linked folder. */
export function fileInfo(root: string, path: string): Deno.FileInfo | undefined {
  const info = obstructingParent(root, path) ? undefined : lstat(join(root, path));
  return info?.isFile || info?.isSymlink ? info : undefined;
}

export async function readLocalFile(
  root: string,
  path: string,
): Promise<Omit<SavedFile, "path" | "copied" | "fate"> & { bytes: Uint8Array }> {
  const location = join(root, path);
  const { isSymlink, mode } = Deno.lstatSync(location);
  const bytes = isSymlink ? encode(Deno.readLinkSync(location)) : Deno.readFileSync(location);
  const kind = isSymlink ? "link" : "file";
  return { kind, mode: mode! & 0o7777, size: bytes.length, sha256: await sha256(bytes), bytes };
}

/** Whether the primary has the same file: kind, mode and every byte. */
export function equalsPrimary({ repository }: Workspace, root: string, path: string): boolean {
  const { primary } = repository;
  if (!primary || fileInfo(root, path)?.mode !== fileInfo(primary, path)?.mode) return false;
  return sameContent(root, primary, path);
}

/** Whether two folders have the same bytes, or the same link, at this path. */
export function sameContent(root: string, other: string, path: string): boolean {
  const [ours, theirs] = [fileInfo(root, path), fileInfo(other, path)];
  if (!ours || !theirs || ours.isFile !== theirs.isFile || ours.size !== theirs.size) return false;
  const [a, b] = [join(root, path), join(other, path)];
  if (ours.isSymlink) return Deno.readLinkSync(a) === Deno.readLinkSync(b);
  using first = Deno.openSync(a);
  using second = Deno.openSync(b);
  const words = Math.min(MIB, ours.size + 4) >> 2;
  const [left, right] = [new Int32Array(words), new Int32Array(words)];
  for (;;) {
    const size = first.readSync(new Uint8Array(left.buffer));
    if (size !== second.readSync(new Uint8Array(right.buffer))) return false;
    if (size === null) return true;
    for (let index = 0; index < words; index++) if (left[index] !== right[index]) return false;
  }
}

export function warnNearBudget({ context, store }: Pick<Workspace, "context" | "store">): void {
  const [used, budget] = [usedBytes(store), budgetBytes(store)];
  if (used < budget * 0.8) return;
  const share = `${Math.floor(100 * used / budget)}% of the ${formatBytes(budget)} budget`;
  warn(context, `Saved files fill ${share}. See \`wt storage\`.`);
}
