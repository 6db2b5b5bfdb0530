import { join, resolve } from "node:path";
import type { GitConfig } from "./config.ts";
import type { Git } from "./git.ts";

export function lfsStore({ commonDir, config }: { commonDir: string; config: GitConfig }): string {
  return resolve(commonDir, config.get("lfs.storage") ?? "lfs", "objects");
}

export function lfsObjectPath(store: string, oid: string): string {
  return join(store, oid.slice(0, 2), oid.slice(2, 4), oid);
}

/** The LFS objects that these commits add to `base` and to what the remotes have. */
export async function unpushedLfsObjects(
  git: Git,
  tips: readonly string[],
  base: string,
): Promise<string[]> {
  const pointers = ["--filter=object:type=blob", "--filter=blob:limit=1024", "--no-object-names"];
  const present = ["--ignore-missing", "--missing=allow-any", "--filter-provided-objects"];
  const { bytes } = await git.offline()
    .run(["rev-list", "--objects", ...pointers, ...present, ...tips, "--not", base, "--remotes"]);
  const { stdout } = await git.offline().run(["cat-file", "--batch"], { input: bytes });
  return [...stdout.matchAll(/^oid sha256:([0-9a-f]{64})$/gm)].map(([, oid]) => oid!);
}
