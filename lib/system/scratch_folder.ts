import { dirname, join } from "node:path";
import { listFolder, lstat, removeTree } from "./files.ts";

/** A private folder among the system's temporary files, deleted when disposed. */
export interface ScratchFolder extends Disposable {
  path: string;
}

const PREFIX = "wt-scratch-";
/** Locked for as long as the folder's owner lives. */
const IN_USE = "in-use";

export function scratchFolder(): ScratchFolder {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: PREFIX }));
  // It gets its name once it is locked, so that a sweep never finds it free too early.
  const lock = Deno.createSync(join(path, "new"));
  lock.lockSync(true);
  Deno.renameSync(join(path, "new"), join(path, IN_USE));
  return {
    path,
    [Symbol.dispose]() {
      using _held = lock;
      Deno.removeSync(path, { recursive: true });
    },
  };
}

/** Deletes the scratch folders of killed commands, which may hold copies of uncommitted work. */
export async function sweepScratchFolders(): Promise<void> {
  try {
    using own = scratchFolder();
    const parent = dirname(own.path);
    const folders = listFolder(parent)
      .filter(({ name, isDirectory }) => isDirectory && name.startsWith(PREFIX))
      .map(({ name }) => join(parent, name))
      .filter((path) => path !== own.path && lstat(path)?.uid === Deno.uid());
    await Promise.allSettled(folders.map(removeIfAbandoned));
  } catch {
    // Tidying is no reason to fail, and a temporary folder may be closed to listing.
  }
}

async function removeIfAbandoned(path: string): Promise<void> {
  using lock = Deno.openSync(join(path, IN_USE), { write: true });
  if (lock.tryLockSync(true)) await removeTree(path);
}
