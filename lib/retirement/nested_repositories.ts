import { basename, dirname, join } from "node:path";
import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { exists, lstat } from "../system/files.ts";
import { capture } from "../system/process.ts";
import { nonEmptyLines } from "../system/text.ts";

/** Inside an installed package. Its own folder is still read, as people clone over packages. */
const IN_PACKAGE = ["-path", "*/node_modules/[!@]*/*", "-o", "-path", "*/node_modules/@*/*/*"];

/**
 * Every `.git` and bare repository below `root`, also where git does not look: in ignored folders,
 * and beside tracked files. Only `deep` enters packages. A folder that cannot be read throws.
 */
export async function findRepositories(
  context: Context,
  root: string,
  { deep }: { deep: boolean },
): Promise<string[]> {
  const marks = [
    "(",
    "-name",
    ".git",
    "-o",
    "-name",
    "HEAD",
    "-type",
    "f",
    ")",
    "-prune",
    "-print0",
  ];
  const limit = deep ? [] : ["-o", "-type", "d", "(", ...IN_PACKAGE, ")", "-prune"];
  const { code, stdout, stderr } = await capture(context, ["find", ".", ...marks, ...limit], {
    cwd: root,
    env: { LC_ALL: "C" },
  });
  if (code !== 0) {
    throw failure("unreadable", "Some folders cannot be read", {
      evidence: nonEmptyLines(stderr),
      hint: "Make them readable with `chmod -R u+rX`, or remove them.",
    });
  }
  return stdout.split("\0").slice(0, -1).map((path) => path.slice(2)).flatMap((path) => {
    if (basename(path) === "HEAD") return isGitDir(join(root, dirname(path))) ? dirname(path) : [];
    // Some caches hold an empty `.git` file, to stop git from looking further up.
    const info = lstat(join(root, path));
    return path === ".git" || (info?.isFile && info.size === 0) ? [] : path;
  });
}

export function isGitDir(path: string): boolean {
  return ["HEAD", "objects", "refs"].every((name) => exists(join(path, name)));
}
