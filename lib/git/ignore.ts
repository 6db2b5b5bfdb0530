import { join } from "node:path";
import { readText } from "../system/files.ts";
import { type Git, nulTerminated } from "./git.ts";

/** Which of these paths the ignore rules match. End a folder that may not exist with a slash. */
export async function ignoredAmong(git: Git, paths: readonly string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // "./" keeps a leading colon from being read as pathspec magic.
  const input = nulTerminated(paths.map((path) => `./${path}`));
  const args = ["check-ignore", "--no-index", "-z", "--stdin"];
  return new Set((await git.fields(args, { input, allow: [1] })).map((path) => path.slice(2)));
}

/** The untracked files that gitignore-style patterns match, outside folders of the given names. */
export function untrackedMatching(
  git: Git,
  patterns: readonly string[],
  skippedFolders: readonly string[],
): Promise<string[]> {
  return git.fields([
    ...["ls-files", "-z", "--others", "--ignored"],
    ...patterns.map((pattern) => `--exclude=${pattern}`),
    ...["--", ".", ...skippedFolders.map((name) => `:(exclude,glob)**/${name}/**`)],
  ]);
}

/** The tracked files at or below these paths. */
export function trackedUnder(git: Git, paths: readonly string[]): Promise<string[]> {
  return git.fields(["ls-files", "-z", "--", ...paths.map((path) => `:(literal)${path}`)]);
}

/** The files at or below a path that git does not track, ignored or not. */
export function untrackedUnder(git: Git, path: string): Promise<string[]> {
  return git.fields(["ls-files", "-z", "--others", "--", `:(literal)${path}`]);
}

/** The index entries that match git globs, each as its mode, oid and path. */
export async function indexEntriesMatching(
  git: Git,
  globs: readonly string[],
): Promise<{ mode: string; oid: string; path: string }[]> {
  // Git matches bare names as ignore patterns four times faster than it does pathspecs.
  const patterns = globs.map((glob) =>
    `--exclude=${/^\*\*\/([^/]+)$/.exec(glob)?.[1] ?? `/${glob}`}`
  );
  if (patterns.length === 0) return [];
  // With -t, an entry that sparsity leaves out starts with S.
  const args = ["ls-files", "-z", "-t", "--stage", "--cached", "--ignored", ...patterns];
  return (await git.fields(args)).filter((entry) => !entry.startsWith("S")).map((entry) => {
    const [, mode, oid, path] = /^. (\d+) (\w+) \d\t(.*)$/s.exec(entry)!;
    return { mode: mode!, oid: oid!, path: path! };
  });
}

/** Makes git ignore exactly these paths in every checkout. Needs the repository lock. */
export function excludePaths(commonDir: string, paths: readonly string[]): void {
  const file = join(commonDir, "info", "exclude");
  const before = readText(file) ?? "";
  const present = new Set(before.split(/\r?\n/));
  const lines = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`)
    .filter((line) => !present.has(line));
  if (lines.length === 0) return;
  const separator = before === "" || before.endsWith("\n") ? "" : "\n";
  Deno.mkdirSync(join(commonDir, "info"), { recursive: true });
  Deno.writeTextFileSync(file, `${separator}${lines.join("\n")}\n`, { append: true });
}
