import { join, relative } from "node:path";
import { scratchFolder } from "../system/scratch_folder.ts";
import type { Git } from "./git.ts";

export interface ScratchObjects extends Disposable {
  git: Git;
}

/**
 * A git that reads the objects in `stores` and in `git`'s own scratch, and writes new ones to a
 * folder that is deleted on disposal. Files can then be merged without entering the repository.
 */
export function scratchObjects(git: Git, stores: readonly string[]): ScratchObjects {
  const { path: folder, [Symbol.dispose]: dispose } = scratchFolder();
  Deno.mkdirSync(join(folder, "info"));
  const outer = git.overrides.env?.GIT_OBJECT_DIRECTORY;
  const alternates = [...stores, ...outer ? [outer] : []].map((store) =>
    `${relative(folder, store)}\n`
  ).join("");
  Deno.writeTextFileSync(join(folder, "info", "alternates"), alternates);
  return {
    git: git.with({ env: { GIT_OBJECT_DIRECTORY: folder } }),
    [Symbol.dispose]: dispose,
  };
}

/** Copies objects into a store of their own, which gc does not prune and no push publishes. */
export async function packObjects(git: Git, oids: readonly string[], store: string): Promise<void> {
  Deno.mkdirSync(join(store, "pack"), { recursive: true });
  if (oids.length === 0) return;
  const input = oids.map((oid) => `${oid}\n`).join("");
  const { bytes } = await git.run(["pack-objects", "-q", "--stdout"], { input });
  await git.with({ env: { GIT_OBJECT_DIRECTORY: store } })
    .run(["index-pack", "--stdin"], { input: bytes });
}
