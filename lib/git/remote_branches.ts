import { failure } from "../errors.ts";
import { nonEmptyLines } from "../system/text.ts";
import type { Git } from "./git.ts";

/** Where pushes to a remote go, which need not be where it fetches from. */
export function pushUrls(git: Git, remote: string): Promise<string[]> {
  return git.lines(["remote", "get-url", "--push", "--all", "--", remote]);
}

/** A remote branch's commit now, and whether it is that remote's default branch. */
export async function readRemoteBranch(
  git: Git,
  source: string,
  branch: string,
): Promise<{ oid: string | undefined; isDefault: boolean }> {
  const ref = `refs/heads/${branch}`;
  const lines = await git.lines(["ls-remote", "--symref", "--", source, "HEAD", ref]);
  return {
    oid: lines.map((line) => /^(\w+)\t(.*)$/.exec(line)).find((line) => line?.[2] === ref)?.[1],
    isDefault: lines.includes(`ref: ${ref}\tHEAD`),
  };
}

/** Deletes a remote branch only if it is still at `oid`, and pushes nothing else. */
export async function pushDeletion(
  git: Git,
  { remote, branch }: { remote: string; branch: string },
  oid: string,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  const only = ["--no-follow-tags", "--no-recurse-submodules", `--force-with-lease=${ref}:${oid}`];
  const { code, stderr } = await git.with({ config: { [`remote.${remote}.mirror`]: "false" } })
    .run(["push", "--quiet", ...only, "--", remote, `:${ref}`], { allow: "any" });
  if (code === 0) return;
  throw failure("push_failed", `${remote} did not delete it`, { evidence: nonEmptyLines(stderr) });
}
