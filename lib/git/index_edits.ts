import { join } from "node:path";
import { refusal } from "../errors.ts";
import { sleep } from "../system/concurrency.ts";
import { lstat, parentsOf, removeFile } from "../system/files.ts";
import {
  addPaths,
  type Change,
  type Entries,
  entriesBy,
  putEntries,
  updatePaths,
} from "./entries.ts";
import { type Git, MOST_PATHSPECS } from "./git.ts";
import { scratchIndex } from "./scratch_index.ts";

/** What an index holds for some paths. */
export interface IndexView {
  entries: Entries;
  skipped: Set<string>;
  assumed: Set<string>;
  /** Those that are unmerged, and other entries that lie above or below one of the paths. */
  obstacles: string[];
}

export interface IndexEdit extends Change {
  skipped: boolean;
  assumed: boolean;
}

/** Successive lines of `ls-files` that lie in one folder, which is captured with its slash. */
const FOLDER_RUN = /[^\t]*\t((?:[^\0]*\/)?)[^\0/]*\0(?:[^\t]*\t\1[^\0/]*\0){0,500}/g;

export async function viewIndex(git: Git, paths: readonly string[]): Promise<IndexView> {
  const entries: Entries = new Map(paths.map((path) => [path, null]));
  const view: IndexView = { entries, skipped: new Set(), assumed: new Set(), obstacles: [] };
  const folders = new Set(["", ...paths.flatMap(parentsOf)]);
  // Git matches every pathspec against every entry, which is slower than listing them all.
  const { stdout } = await git.run(["ls-files", "-z", "--stage", "-v"]);
  for (const [run, folder = ""] of stdout.matchAll(FOLDER_RUN)) {
    const below = parentsOf(folder).some((above) => entries.has(above));
    if (!below && !folders.has(folder.slice(0, -1))) continue;
    for (const line of run.split("\0").slice(0, -1)) {
      const tab = line.indexOf("\t");
      const path = line.slice(tab + 1);
      if (!entries.has(path)) {
        if (below || folders.has(path)) view.obstacles.push(path);
      } else if (line[tab - 1] !== "0") {
        view.obstacles.push(path);
      } else {
        entries.set(path, line.slice(2, tab - 2));
        if (/^s/i.test(line)) view.skipped.add(path);
        if (/^[a-z]/.test(line)) view.assumed.add(path);
      }
    }
  }
  return view;
}

/** The edits that give the viewed paths these entries and keep their bits. */
export function editsFor({ entries, skipped, assumed }: IndexView, wanted: Entries): IndexEdit[] {
  return [...wanted].flatMap(([path, to]) => {
    const from = entries.get(path) ?? null;
    const bits = { skipped: skipped.has(path), assumed: assumed.has(path) };
    return from === to ? [] : { path, from, to, ...bits };
  });
}

const LOCK_PATIENCE_MS = 2000;

/**
 * Takes git's own lock on an index. The lock is a link whose target names its owner, so that one
 * left by a killed wt can be told from another program's.
 */
export async function lockIndex(gitDir: string, owner: string): Promise<void> {
  const lock = join(gitDir, "index.lock");
  for (const deadline = Date.now() + LOCK_PATIENCE_MS; !holdsIndex(gitDir, owner);) {
    try {
      Deno.symlinkSync(`wt-${owner}`, lock);
    } catch (error) {
      if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
      if (Date.now() > deadline) {
        throw refusal("index_locked", "Another git command is using the checkout's index", {
          evidence: [lock],
          hint: "Let it end, then try again. If no git is running, delete that file.",
        });
      }
      await sleep(25);
    }
  }
}

/** Does nothing to a lock that is someone else's. */
export function unlockIndex(gitDir: string, owner: string): void {
  if (holdsIndex(gitDir, owner)) removeFile(join(gitDir, "index.lock"));
}

function holdsIndex(gitDir: string, owner: string): boolean {
  const lock = join(gitDir, "index.lock");
  return lstat(lock)?.isSymlink === true && Deno.readLinkSync(lock) === `wt-${owner}`;
}

/** Replaces a checkout's index in one step. Needs `lockIndex`. */
export async function editIndex(git: Git, gitDir: string, edits: IndexEdit[]): Promise<void> {
  if (edits.length === 0) return;
  const [index, next] = [join(gitDir, "index"), join(gitDir, "wt-index.new")];
  const withBit = (bit: "skipped" | "assumed") =>
    edits.flatMap((edit) => edit[bit] && edit.to ? edit.path : []);
  // In a sparse index, `--index-info` puts an entry beside the folder that stands for it.
  using copy = scratchIndex(git.with({ config: { "index.sparse": "false" } }), index);
  await putEntries(copy.git, entriesBy(edits, "to"));
  await updatePaths(copy.git, ["--skip-worktree"], withBit("skipped"));
  await updatePaths(copy.git, ["--assume-unchanged"], withBit("assumed"));
  await refreshEntries(
    copy.git,
    edits.flatMap(({ path, to, skipped }) => to && !skipped ? path : []),
  );
  const { mtime } = Deno.statSync(copy.path);
  Deno.copyFileSync(copy.path, next);
  Deno.chmodSync(next, (lstat(index) ?? Deno.statSync(next)).mode!);
  Deno.utimeSync(next, mtime!, mtime!);
  Deno.renameSync(next, index);
}

/** Without fresh file times, plumbing such as `git diff-index` would call these paths modified. */
async function refreshEntries(git: Git, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  if (paths.length <= MOST_PATHSPECS) {
    const serial = git.with({ config: { "core.preloadIndex": "false" } });
    // Git refuses some paths, such as one outside a sparse checkout.
    if ((await addPaths(serial, ["--refresh"], paths, { allow: "any" })).code === 0) return;
  }
  await git.run(["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
}
