import type { Change } from "../store/retirements.ts";
import { exists } from "../system/files.ts";
import { refreshIndex } from "./checkouts.ts";
import { addPaths, updatePaths } from "./entries.ts";
import type { Git } from "./git.ts";
import { wrapInCommit } from "./merge.ts";
import { indexPath, scratchIndex } from "./scratch_index.ts";
import { type ScratchObjects, scratchObjects } from "./scratch_objects.ts";
import { snapshotCheckout } from "./snapshot.ts";

/** A checkout's index. It stays one string, as parsing a large one costs more than all its uses. */
export class TrackedFiles {
  readonly #listing: string;
  #sorted: string[] | undefined;
  #lookups = 0;

  private constructor(listing: string) {
    this.#listing = `\0${listing}`;
  }

  static async read(git: Git): Promise<TrackedFiles> {
    const args = ["ls-files", "-z", "-v", "--stage"];
    return new TrackedFiles((await git.run(args)).stdout);
  }

  has(path: string): boolean {
    return this.#anyStartsWith(`${path}\0`);
  }

  hasAnyUnder(folder: string): boolean {
    return this.#anyStartsWith(`${folder}/`);
  }

  paths(): string[] {
    return this.#listing.split("\0").slice(1, -1).map((entry) =>
      entry.slice(entry.indexOf("\t") + 1)
    );
  }

  gitlinks(): string[] {
    return [...this.#listing.matchAll(/\0. 160000 [^\t]*\t([^\0]*)/g)].map((match) => match[1]!);
  }

  /** The entries whose edits `git status` does not show. */
  hidden(): { path: string; hiddenBy: NonNullable<Change["hiddenBy"]> }[] {
    return [...this.#listing.matchAll(/\0([hsS]) [^\t]*\t([^\0]*)/g)].map(([, tag, path]) => (
      { path: path!, hiddenBy: tag === "h" ? "assume-unchanged" : "skip-worktree" }
    ));
  }

  #anyStartsWith(prefix: string): boolean {
    if (++this.#lookups < 16) return this.#listing.includes(` 0\t${prefix}`);
    const paths = this.#sorted ??= this.paths().map((path) => `${path}\0`).sort();
    let low = 0;
    for (let high = paths.length; low < high;) {
      const middle = (low + high) >> 1;
      if (paths[middle]! < prefix) low = middle + 1;
      else high = middle;
    }
    return paths[low]?.startsWith(prefix) ?? false;
  }
}

/** The edits that index bits hide. A skipped file that is absent is sparse, and not deleted. */
export async function findHiddenEdits(git: Git, tracked: TrackedFiles): Promise<Change[]> {
  const candidates = tracked.hidden().filter(({ path, hiddenBy }) =>
    hiddenBy === "assume-unchanged" || exists(`${git.cwd}/${path}`) || path.includes("\ufffd")
  );
  if (candidates.length === 0) return [];
  const paths = candidates.map(({ path }) => path);
  using scratch = await leavingNoObjects(git);
  const { tree } = await snapshotCheckout(scratch.git, { trackedOnly: true, paths });
  const edited = new Set(
    await scratch.git.fields(["diff-index", "--cached", "--name-only", "-z", tree, "--"]),
  );
  return candidates.filter(({ path }) => edited.has(path)).map((edit) => ({ ...edit, code: " M" }));
}

/** For comparing files that may hold secrets, as a hidden edit often does. */
export async function leavingNoObjects(git: Git): Promise<ScratchObjects> {
  const store = await git.text(["rev-parse", "--path-format=absolute", "--git-path", "objects"]);
  return scratchObjects(git, [store]);
}

/** How the index differs from a commit. It needs no checkout. */
export async function readStagedChanges(git: Git, head: string): Promise<Change[]> {
  const args = ["diff-index", "--cached", "--ita-invisible-in-index", "--name-status", "-z", head];
  const fields = await git.fields([...args, "--"]);
  return fields.flatMap((path, index) => index % 2 ? { path, code: `${fields[index - 1]} ` } : []);
}

/** The index as a commit on top of `head`, less some paths and with others as they are on disk. */
export async function commitIndex(
  git: Git,
  head: string,
  omit: string[],
  stage: string[] = [],
): Promise<string> {
  using index = scratchIndex(git, await indexPath(git));
  await updatePaths(index.git, ["--force-remove"], omit);
  await updatePaths(index.git, ["--add"], stage);
  return await wrapInCommit(git, await index.git.text(["write-tree"]), [head]);
}

/** Stages a commit's difference from HEAD and writes those files. Git refuses to overwrite edits. */
export async function stageCommit(git: Git, commit: string): Promise<void> {
  await refreshIndex(git);
  await git.run(["read-tree", "-m", "-u", "--no-recurse-submodules", "HEAD", commit]);
}

/** Gives restored changes the index marks that they had. */
export async function markChanges(git: Git, changes: readonly Change[]): Promise<void> {
  for (const bit of ["assume-unchanged", "skip-worktree"]) {
    const paths = changes.filter(({ hiddenBy }) => hiddenBy === bit).map(({ path }) => path);
    await updatePaths(git, [`--${bit}`], paths);
  }
  const intended = changes.filter(({ code }) => code === " A").map(({ path }) => path);
  await addFiles(git, intended, ["--intent-to-add"]);
}

/** Stages files, also ignored ones. */
export async function addFiles(git: Git, paths: string[], flags: string[] = []): Promise<void> {
  if (paths.length > 0) await addPaths(git, [...flags, "--force", "--sparse"], paths);
}

/** Makes the files follow the checkout's own sparse settings, where it has any. */
export async function reapplySparseCheckout(git: Git): Promise<void> {
  const sparse = await git.text(["config", "--type=bool", "core.sparseCheckout"], { allow: [1] });
  if (sparse) await git.run(["sparse-checkout", sparse === "true" ? "reapply" : "disable"]);
}
