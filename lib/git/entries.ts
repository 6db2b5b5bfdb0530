import type { Captured } from "../system/process.ts";
import { type Git, nulTerminated, type RunOptions } from "./git.ts";
import { scratchIndex } from "./scratch_index.ts";

// These work on a few paths at a time, so their cost does not grow with the repository.

/** What git holds for a path, as `<mode> <oid>`; `null` for nothing. */
export type Entry = string | null;
export type Entries = Map<string, Entry>;

export interface Change {
  path: string;
  from: Entry;
  to: Entry;
}

export function isGitlink(entry: Entry): boolean {
  return entry?.startsWith("160000") ?? false;
}

export function isExecutable(entry: Entry): boolean {
  return entry?.startsWith("100755") ?? false;
}

/** One field of each item, by path. */
export function entriesBy<Field extends string>(
  items: readonly ({ path: string } & Record<Field, Entry>)[],
  field: Field,
): Entries {
  return new Map(items.map((item) => [item.path, item[field]]));
}

/** The paths that differ between two commits or trees. A rename is a deletion and an addition. */
export function diffTrees(git: Git, from: string, to: string): Promise<Change[]> {
  return from === to ? Promise.resolve([]) : rawDiff(git, ["diff-tree", "-r"], [from, to]);
}

/** The paths where the index differs from a commit. */
export function diffIndex(git: Git, commit: string): Promise<Change[]> {
  return rawDiff(git, ["diff-index", "--cached"], [commit]);
}

async function rawDiff(git: Git, command: string[], sides: string[]): Promise<Change[]> {
  const flags = ["-z", "--raw", "--no-renames", "--ignore-submodules=none"];
  const fields = await git.fields([...command, ...flags, ...sides, "--"]);
  const entry = (mode?: string, oid?: string) => mode === "000000" ? null : `${mode} ${oid}`;
  return Array.from({ length: fields.length / 2 }, (_, n) => {
    const [fromMode, toMode, from, to] = fields[2 * n]!.slice(1).split(" ");
    return { path: fields[2 * n + 1]!, from: entry(fromMode, from), to: entry(toMode, to) };
  });
}

/** Sets entries in the index that `git` uses. `null` removes a path. */
export async function putEntries(git: Git, entries: Entries): Promise<void> {
  const pairs = [...entries];
  const removed = pairs.flatMap(([path, entry]) => entry ? [] : path);
  const added = pairs.flatMap(([path, entry]) => entry ? `${entry}\t${path}` : []);
  if (removed.length > 0) await updatePaths(git, ["--force-remove"], removed);
  if (added.length === 0) return;
  await git.run(["update-index", "-z", "--index-info"], { input: nulTerminated(added) });
}

export async function updatePaths(git: Git, flags: string[], paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  await git.run(["update-index", ...flags, "-z", "--stdin"], { input: nulTerminated(paths) });
}

/** Runs `git add` on exactly these paths, of which there must be some. */
export function addPaths(
  git: Git,
  flags: string[],
  paths: string[],
  { allow }: Pick<RunOptions, "allow"> = {},
): Promise<Captured> {
  const input = nulTerminated(paths.map((path) => `:(literal)${path}`));
  const fromInput = ["--pathspec-from-file=-", "--pathspec-file-nul"];
  return git.run(["add", ...flags, ...fromInput], { input, allow });
}

/** An index that holds these entries and no others. */
export async function withEntries<T>(
  git: Git,
  entries: Entries,
  use: (git: Git) => Promise<T>,
): Promise<T> {
  const config = { "core.sparseCheckout": "false", "core.fsmonitor": "false" };
  using index = scratchIndex(git.with({ config }));
  await putEntries(index.git, new Map([...entries].filter(([, entry]) => entry)));
  return await use(index.git);
}

/** A tree that holds these entries and no others. */
export function treeOf(git: Git, entries: Entries): Promise<string> {
  return withEntries(git, entries, (git) => git.text(["write-tree"]));
}

export async function treeWithout(git: Git, tree: string, paths: string[]): Promise<string> {
  using index = scratchIndex(git);
  await index.git.run(["read-tree", tree]);
  await updatePaths(index.git, ["--force-remove"], paths);
  return await index.git.text(["write-tree"]);
}

/**
 * What `git add` would store for these files. Each comes with the entry that git knows for it,
 * which decides line endings, and modes where the disk has none.
 */
export async function hashFiles(git: Git, known: Entries): Promise<Entries> {
  if (known.size === 0) return new Map();
  return await withEntries(git, known, async (git) => {
    await updatePaths(git, ["--add", "--replace"], [...known.keys()]);
    const lines = await git.fields(["ls-files", "-z", "--stage"]);
    return new Map(lines.map((line) => {
      const tab = line.indexOf("\t");
      return [line.slice(tab + 1), line.slice(0, tab - 2)];
    }));
  });
}
