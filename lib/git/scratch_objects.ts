import { join, relative } from "node:path";
import type { Git } from "./git.ts";

export interface ScratchObjects extends Disposable {
  git: Git;
}

/**
 * A git that reads the objects in `stores`, and writes new ones to a folder that is deleted on
 * disposal. Files can then be compared and merged without entering the repository.
 */
export function scratchObjects(git: Git, stores: readonly string[]): ScratchObjects {
  const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "wt-objects-" }));
  Deno.mkdirSync(join(folder, "info"));
  const alternates = stores.map((store) => `${relative(folder, store)}\n`).join("");
  Deno.writeTextFileSync(join(folder, "info", "alternates"), alternates);
  return {
    git: git.with({ env: { GIT_OBJECT_DIRECTORY: folder } }),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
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
