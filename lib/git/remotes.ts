import { failure } from "../errors.ts";
import { nonEmptyLines } from "../system/text.ts";
import type { Git } from "./git.ts";

/** Fetches the given refspecs, or the remote's usual ones. Nothing else is written or pruned. */
export async function fetchRemote(
  git: Git,
  remote: string,
  refspecs: readonly string[] = [],
): Promise<void> {
  const quietly = ["--quiet", "--no-write-fetch-head", "--no-auto-maintenance", "--no-prune"];
  const args = ["fetch", ...quietly, "--no-recurse-submodules", "--no-tags", "--", remote];
  const { code, stderr } = await git.run([...args, ...refspecs], { allow: "any" });
  if (code === 0) return;
  throw failure("fetch_failed", `Could not fetch from ${remote}`, {
    evidence: nonEmptyLines(stderr),
    hint: "Check the connection and your access to the remote, then run the command again.",
  });
}

/** The oids that a remote has now for exactly these refs. */
export async function readRemoteRefs(
  git: Git,
  remote: string,
  refs: readonly string[],
): Promise<Map<string, string>> {
  const lines = await git.lines(["ls-remote", "--", remote, ...refs]);
  const pairs = lines.map((line) => line.split("\t").reverse() as [string, string]);
  return new Map(pairs.filter(([ref]) => refs.includes(ref)));
}
