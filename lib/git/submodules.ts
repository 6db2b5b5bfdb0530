import { join } from "node:path";
import { exists } from "../system/files.ts";
import { readGitConfig } from "./config.ts";
import type { Git } from "./git.ts";

export interface Submodule {
  name: string;
  path: string;
}

/** The submodules that `.gitmodules` declares and the index has, less those left out by sparsity. */
export async function listSubmodules(git: Git): Promise<Submodule[]> {
  if (!exists(join(git.cwd, ".gitmodules"))) return [];
  const declared = await git.fields(
    ["config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"],
    { allow: [1] },
  );
  const gitlinks = new Set(
    (await git.fields(["ls-files", "-z", "--format=%(objectmode) %(path)"]))
      .filter((entry) => entry.startsWith("160000 ")).map((entry) => entry.slice(7)),
  );
  return declared.flatMap((entry) => {
    const [, name, path] = /^submodule\.(.*)\.path\n(.*)$/s.exec(entry) ?? [];
    return name && path && gitlinks.has(path) && exists(join(git.cwd, path)) ? { name, path } : [];
  });
}

/** Copies submodules' URLs into the settings. At the top level this needs the repository lock. */
export async function registerSubmodules(git: Git, submodules: Submodule[]): Promise<void> {
  const paths = submodules.map(({ path }) => `:(literal)${path}`);
  await git.run(["submodule", "--quiet", "init", "--", ...paths]);
}

/**
 * Checks out a registered submodule. It is cloned from `localCopy`, the git directory of the same
 * submodule in the primary, where that exists, so the network is used only for missing commits.
 */
export async function checkOutSubmodule(
  git: Git,
  { name, path }: Submodule,
  localCopy: string,
): Promise<void> {
  const update = ["submodule", "--quiet", "update", "--", `:(literal)${path}`];
  const url = (await readGitConfig(git)).get(`submodule.${name}.url`);
  if (url && exists(join(localCopy, "HEAD"))) {
    const local = git.with({
      config: { [`submodule.${name}.url`]: localCopy, "protocol.file.allow": "always" },
    });
    const { code } = await local.run(update, { allow: "any" });
    if (exists(join(git.cwd, path, ".git"))) {
      const inside = local.at(join(git.cwd, path));
      const mirror = ["+refs/remotes/origin/*:refs/remotes/origin/*", "^refs/remotes/origin/HEAD"];
      await inside.run(["fetch", "--quiet", "--prune", "--no-tags", localCopy, ...mirror]);
      await inside.run(["remote", "set-url", "origin", url]);
    }
    if (code === 0) return;
  }
  await git.run(update);
}
