import { join } from "node:path";
import { exists, lstat, obstructingParent, selfAndParents } from "../system/files.ts";
import { decode, encode } from "../system/text.ts";
import type { Git } from "./git.ts";
import { indexPath, scratchIndex } from "./scratch_index.ts";

/** A path that is not read keeps what the index has for it. Folders count with all below them. */
export interface SnapshotOptions {
  /** Read no untracked file. */
  trackedOnly?: boolean;
  /** Read only these. */
  paths?: readonly string[];
  /** Never read these, so that their content stays out of the object store. */
  exclude?: readonly string[];
  /** All that differs from the index, if the caller has just looked and no index bit hid any. */
  known?: { changed: readonly string[]; untracked: readonly string[] };
}

export interface Snapshot {
  tree: string;
  /** Untracked repositories inside the checkout, which a tree cannot hold. */
  nestedRepositories: string[];
  /** Paths with unresolved conflicts. The tree has their files as they are. */
  unmerged: string[];
  /** Paths whose edits are in the tree, although an index bit hides them from `git status`. */
  hidden: string[];
}

/** One record of git's output. The bytes are kept, because a name need not be valid UTF-8. */
interface Listed {
  code: string;
  path: string;
  bytes: Uint8Array;
  hidden?: boolean;
}

/**
 * A checkout's files as a tree, with edits that index bits hide and without ignored files.
 * `git` runs at the checkout's root. Its index is not changed.
 */
export async function snapshotCheckout(git: Git, options: SnapshotOptions = {}): Promise<Snapshot> {
  // Nobody else reads this index, so git need not checksum it at each write.
  const unsummed = git.with({ config: { "index.skipHash": "true" } });
  using index = scratchIndex(unsummed, await indexPath(git));
  const changed =
    await (options.known ? listKnown(index.git, options.known) : scan(index.git, options));

  const included = within(options.paths ?? [""]);
  const excluded = within(options.exclude ?? []);
  const { nested = [], cutOff = [], plain = [] } = Object.groupBy(
    changed.filter(({ path }) => included(path) && !excluded(path)),
    ({ path }) =>
      path.endsWith("/") ? "nested" : obstructingParent(git.cwd, path) ? "cutOff" : "plain",
  );
  await updateIndex(index.git, ["--force-remove"], cutOff);
  await updateIndex(index.git, ["--add", "--remove", "--replace"], plain);
  return {
    tree: await index.git.text(["write-tree"]),
    nestedRepositories: nested.map(({ path }) => path.slice(0, -1)),
    hidden: plain.filter(({ hidden }) => hidden).map(({ path }) => path),
    unmerged: changed.filter(({ code }) => /U|AA|DD/.test(code)).map(({ path }) => path),
  };
}

function within(roots: readonly string[]): (path: string) => boolean {
  const set = new Set(roots);
  return (path) => selfAndParents(path).some((folder) => set.has(folder));
}

/** Looks at every file. It clears the bits that hide edits, so `git` needs an index of its own. */
async function scan(git: Git, options: SnapshotOptions): Promise<Listed[]> {
  const [visible, hidden] = await Promise.all([listChanged(git, options), listHidden(git)]);
  await updateIndex(git, ["--no-assume-unchanged"], hidden);
  await updateIndex(git, ["--no-skip-worktree"], hidden.filter(({ code }) => code !== "h"));
  if (hidden.length === 0) return visible;
  const shown = new Set(visible.map(({ path }) => path));
  return (await listChanged(git, options)).map((entry) => ({
    ...entry,
    hidden: !shown.has(entry.path),
  }));
}

/** Asks git only for what untracked folders hold. */
async function listKnown(
  git: Git,
  { changed, untracked }: NonNullable<SnapshotOptions["known"]>,
): Promise<Listed[]> {
  const { folders = [], files = [] } = Object.groupBy(
    untracked,
    (path) => lstat(join(git.cwd, path))?.isDirectory ? "folders" : "files",
  );
  const named = [...changed, ...files].map((path) => ({
    code: "",
    path,
    bytes: encode(`${path}\0`),
  }));
  if (folders.length === 0) return named;
  const { bytes } = await git.run([
    ...["ls-files", "-z", "-t", "--others", "--exclude-standard", "--"],
    ...folders.map((path) => `:(literal)${path}`),
  ]);
  return [...named, ...records(bytes, 1, () => true)];
}

async function listChanged(git: Git, { trackedOnly }: SnapshotOptions): Promise<Listed[]> {
  const args = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty"];
  const { bytes } = await git.run([...args, trackedOnly ? "-uno" : "-uall"]);
  return records(bytes, 2, (start) => bytes[start + 1] !== " ".charCodeAt(0));
}

/** Entries whose bits hide edits. A skipped file that is absent is sparse, and not deleted. */
async function listHidden(git: Git): Promise<Listed[]> {
  const { bytes } = await git.run(["ls-files", "-z", "-v", "--sparse"]);
  return records(bytes, 1, (start) => "hsS".includes(String.fromCharCode(bytes[start]!)))
    .filter(({ code, path }) => code === "h" || !path.endsWith("/") && exists(join(git.cwd, path)));
}

/** Parses those `<code> <path>\0` records whose start is `wanted`. */
function records(output: Uint8Array, width: number, wanted: (start: number) => boolean): Listed[] {
  const found: Listed[] = [];
  for (let start = 0, end; (end = output.indexOf(0, start)) >= 0; start = end + 1) {
    if (!wanted(start)) continue;
    const bytes = output.subarray(start + width + 1, end + 1);
    const code = decode(output.subarray(start, start + width));
    found.push({ code, path: decode(bytes.subarray(0, -1)), bytes });
  }
  return found;
}

async function updateIndex(git: Git, flags: string[], entries: Listed[]): Promise<void> {
  if (entries.length === 0) return;
  const input = await new Blob(entries.map(({ bytes }) => bytes.slice())).bytes();
  await git.run(["update-index", ...flags, "-z", "--stdin"], { input });
}
