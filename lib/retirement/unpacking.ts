import { dirname, join } from "node:path";
import { warn } from "../context.ts";
import { failure } from "../errors.ts";
import type { Git } from "../git/git.ts";
import { changeRefs, readRefs } from "../git/refs.ts";
import {
  addFiles,
  markChanges,
  readStagedChanges,
  reapplySparseCheckout,
  stageCommit,
} from "../git/tracked_files.ts";
import { reexamine } from "../git/unreported.ts";
import { type Intent, listIntents, type Resumer, updateIntent } from "../journal/intents.ts";
import { type CopiedFile, writeLocalFiles } from "../store/local_files.ts";
import { gitIn, isInPlace, privatePath, updateWorktree } from "../store/ownership.ts";
import {
  getRetirement,
  type LocalFileFate,
  type Retirement,
  type SavedFile,
  savedFiles,
} from "../store/retirements.ts";
import { getContent } from "../store/saved_contents.ts";
import { getWorktree, type Worktree } from "../store/worktrees.ts";
import {
  exists,
  isWithin,
  obstructingParent,
  removeTree,
  removeWithEmptyParents,
} from "../system/files.ts";
import { moveWhole } from "../system/move.ts";
import { decode, newId } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { retirementPath } from "./layout.ts";
import { fileInfo, readLocalFile } from "./local_backup.ts";

export interface Unpacking {
  retirement: string;
  /** Local files that come from the primary, and not from the retirement. */
  fromPrimary: string[];
  done?: "index" | "files";
}

/** Clears a path in the checkout for something from the retirement. */
type MakeRoom = (path: string) => Promise<void>;

/** Completes a restore. Someone may have worked in the checkout since, so nothing is overwritten. */
export const resumeUnpacking: Resumer<Unpacking> = async (ws, intent) => {
  // A creation that is stuck may yet be completed, and its checkout would then lack the files.
  if (
    listIntents(ws).some(({ kind, worktreeId }) =>
      kind === "create" && worktreeId === intent.worktreeId
    )
  ) {
    throw failure("recovery_required", "The checkout is not whole yet", {
      hint: "Run `wt doctor`.",
    });
  }
  const worktree = getWorktree(ws.store, intent.worktreeId);
  const retirement = getRetirement(ws, intent.data.retirement);
  if (!retirement || worktree?.lifecycle !== "active" || !isInPlace(ws, worktree)) return;
  const shelf = retirementPath(ws, retirement.id, `displaced-${newId()}`);
  const shelve: MakeRoom = async (path) => {
    const [from, to] = [join(worktree.path, path), join(shelf, path)];
    await moveWhole(ws.context, { from, to, scratch: `${shelf}.partial` });
  };
  await unpack(ws, intent, retirement, worktree, shelve);
  await unpackIntoGenerated(ws, intent, retirement, worktree, shelve);
  if (exists(shelf)) {
    warn(ws.context, `Completed the restore of ${worktree.name}. Files it replaced: ${shelf}`);
  }
};

/** Puts back all but what lay inside generated folders, which an install might wipe. */
export async function unpack(
  ws: Workspace,
  intent: Intent<Unpacking>,
  retirement: Retirement,
  worktree: Worktree,
  makeRoom: MakeRoom = overwriteIn(worktree),
): Promise<void> {
  const { staged, deleted, changes, setAside, localFiles } = retirement;
  const root = worktree.path;
  const git = gitIn(ws, worktree).withoutHooks();
  if (!intent.data.done) {
    await restoreGitDirectory(ws, retirement, worktree);
    if (staged) {
      // An earlier attempt may have written some of the files, which git would take for edits.
      const ours = new Set(changes.map(({ path }) => path));
      for (const { path } of await readStagedChanges(git, staged)) {
        if (ours.has(path) && fileInfo(root, path)) await makeRoom(path);
      }
      await stageCommit(git, staged);
    }
    for (const path of deleted.filter((path) => fileInfo(root, path))) {
      await makeRoom(path);
      await removeWithEmptyParents(root, path);
    }
    updateIntent(ws, intent, { done: "index" });
  }
  if (intent.data.done === "files") return;
  const fromPrimary = new Set(intent.data.fromPrimary);
  const own = localFiles.filter(({ path }) => !fromPrimary.has(path));
  writeLocalFiles(ws, worktree, { copied: own.map(manifestEntry), linked: [] });
  const early = setAside.filter((path) => !isGenerated(retirement, path));
  await returnSetAside(ws, retirement, worktree, early, makeRoom);
  for (const file of savedFiles(own)) await writeSavedFile(ws, root, file, makeRoom);
  await restoreIndexState(git, retirement);
  const { delivery } = retirement.worktree;
  if (delivery === "delivered") updateWorktree(ws, worktree, { delivery });
  updateIntent(ws, intent, { done: "files" });
}

/** Runs after install and setup, which may have wiped a generated folder and a local file in it. */
export async function unpackIntoGenerated(
  ws: Workspace,
  intent: Intent<Unpacking>,
  retirement: Retirement,
  worktree: Worktree,
  makeRoom: MakeRoom = overwriteIn(worktree),
): Promise<void> {
  await returnSetAside(ws, retirement, worktree, retirement.setAside, makeRoom);
  const wiped = savedFiles(retirement.localFiles).filter(({ path }) =>
    isGenerated(retirement, path) && !intent.data.fromPrimary.includes(path) &&
    !obstructingParent(worktree.path, path) && !exists(join(worktree.path, path))
  );
  for (const file of wiped) await writeSavedFile(ws, worktree.path, file, makeRoom);
}

/** Once the files are back, makes git see them as it did. */
async function restoreIndexState(git: Git, retirement: Retirement): Promise<void> {
  const { changes, modes, setAside, stagedIgnored } = retirement;
  const isThere = (path: string) => fileInfo(git.cwd, path) !== undefined;
  for (const [path, mode] of Object.entries(modes)) {
    if (fileInfo(git.cwd, path)?.isFile) Deno.chmodSync(join(git.cwd, path), mode);
  }
  const unstaged = new Set(changes.filter(({ code }) => code[1] !== " ").map(({ path }) => path));
  await reexamine(git, setAside.filter((path) => !unstaged.has(path) && isThere(path)));
  await addFiles(git, stagedIgnored.filter(isThere));
  await markChanges(git, changes);
}

function isGenerated({ generated }: Retirement, path: string): boolean {
  return generated.some((folder) => isWithin(path, folder));
}

async function returnSetAside(
  ws: Workspace,
  { id }: Retirement,
  worktree: Worktree,
  paths: string[],
  makeRoom: MakeRoom,
): Promise<void> {
  for (const path of paths) {
    const from = retirementPath(ws, id, "files", path);
    if (!exists(from)) continue;
    await clear(worktree.path, path, makeRoom);
    const scratch = join(dirname(worktree.path), `.wt-${id}.partial`);
    await moveWhole(ws.context, { from, to: join(worktree.path, path), scratch });
  }
}

/** For a checkout that this command has just made, so holds nobody's work. */
function overwriteIn({ path: root }: Worktree): MakeRoom {
  return (path) => removeTree(join(root, path));
}

async function clear(root: string, path: string, makeRoom: MakeRoom): Promise<void> {
  const obstacle = obstructingParent(root, path) ?? path;
  if (exists(join(root, obstacle))) await makeRoom(obstacle);
}

async function restoreGitDirectory(ws: Workspace, retirement: Retirement, worktree: Worktree) {
  const { id, gitFiles, privateRefs } = retirement;
  const git = gitIn(ws, worktree).withoutHooks();
  for (const name of gitFiles) {
    const [from, to] = [retirementPath(ws, id, "git", name), privatePath(ws, worktree, name)];
    if (!exists(from)) continue;
    await removeTree(to);
    await moveWhole(ws.context, { from, to, scratch: privatePath(ws, worktree, "wt-partial") });
  }
  if (gitFiles.includes("info")) await reapplySparseCheckout(git);
  const names = Object.keys(privateRefs);
  if (names.length === 0) return;
  const present = await readRefs(git, names);
  const missing = names.filter((ref) => !present.has(ref));
  await changeRefs(
    git,
    missing.map((ref) => ({ ref, from: null, to: privateRefs[ref]! })),
    "wt: restore",
  );
}

/** A file that the task made itself has no digest to be compared with, so counts as edited. */
function manifestEntry({ path, copied }: LocalFileFate): CopiedFile {
  return copied ?? { path, kind: "file", mode: 0, size: 0, sha256: null };
}

async function writeSavedFile(ws: Workspace, root: string, file: SavedFile, makeRoom: MakeRoom) {
  const { path, kind, mode, sha256 } = file;
  const now = fileInfo(root, path) && await readLocalFile(root, path);
  if (now?.sha256 === sha256 && now.kind === kind && now.mode === mode) return;
  await clear(root, path, makeRoom);
  const [location, bytes] = [join(root, path), getContent(ws.store, sha256)!];
  Deno.mkdirSync(dirname(location), { recursive: true });
  if (kind === "link") return Deno.symlinkSync(decode(bytes), location);
  Deno.writeFileSync(location, bytes, { createNew: true, mode: 0o600 });
  Deno.chmodSync(location, mode);
}
