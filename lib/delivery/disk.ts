import { basename, dirname, join } from "node:path";
import { listFolder, lstat, obstructingParent, selfAndParents } from "../system/files.ts";

/** What lies at a path. `other` is a socket, a pipe or a device. */
export interface Item {
  kind: "file" | "link" | "folder" | "other";
  /** Permission bits. */
  mode: number;
}

export interface Seen extends Item {
  /** Differs after any write to the item. */
  stamp: string;
}

/** Never looks through a link: a path below one holds nothing. */
export function look(root: string, path: string): Seen | null {
  const info = obstructingParent(root, path) === undefined && lstat(join(root, path));
  if (!info) return null;
  const { isFile, isSymlink, isDirectory, ino, size, mtime, ctime } = info;
  const kind = isFile ? "file" : isSymlink ? "link" : isDirectory ? "folder" : "other";
  const mode = isSymlink ? 0 : info.mode! & 0o7777;
  return { kind, mode, stamp: [ino, size, mode, mtime?.getTime(), ctime?.getTime()].join() };
}

/** Like `look` for each path. Where the disk ignores case, only one of two spellings is there. */
export function lookAtAll(root: string, paths: readonly string[]): Map<string, Seen | null> {
  const spellings = Map.groupBy(paths, (path) => path.normalize().toLowerCase());
  return new Map(
    [...spellings.values()].flatMap((twins) =>
      twins.map((path) => {
        const seen = look(root, path);
        return [path, seen && (twins.length === 1 || isSpelled(root, path)) ? seen : null];
      })
    ),
  );
}

function isSpelled(root: string, path: string): boolean {
  return selfAndParents(path).slice(0, -1).every((part) =>
    listFolder(join(root, dirname(part))).some(({ name }) => name === basename(part))
  );
}

export function holdsContent(item: Item | null | undefined): item is Item {
  return item?.kind === "file" || item?.kind === "link";
}

export function copyItem({ kind, mode }: Item, from: string, to: string): void {
  if (kind === "link") return Deno.symlinkSync(Deno.readLinkSync(from), to);
  Deno.copyFileSync(from, to);
  Deno.chmodSync(to, mode);
}

export function sameContent({ kind }: Item, a: string, b: string): boolean {
  if (kind === "link") return Deno.readLinkSync(a) === Deno.readLinkSync(b);
  using left = Deno.openSync(a);
  using right = Deno.openSync(b);
  const { size } = left.statSync();
  if (size !== right.statSync().size) return false;
  const buffer = () => new Uint8Array(Math.min(size, 1 << 20));
  for (const [ours, theirs] = [buffer(), buffer()];;) {
    const count = left.readSync(ours);
    if (count !== right.readSync(theirs)) return false;
    if (!count) return true;
    for (let at = 0; at < count; at++) if (ours[at] !== theirs[at]) return false;
  }
}
