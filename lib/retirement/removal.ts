import { dirname, join } from "node:path";

import { refusal } from "../errors.ts";
import { ignoredAmong } from "../git/ignore.ts";
import { wrapInCommit } from "../git/merge.ts";
import { gitOn } from "../git/private_history.ts";
import { changeRefs, readRefs } from "../git/refs.ts";
import { commitIndex } from "../git/tracked_files.ts";
import { requestChore } from "../journal/chores.ts";
import { beginIntent, carryOut, type Resumer } from "../journal/intents.ts";
import { withLock } from "../journal/locks.ts";
import { recordOperation } from "../store/events.ts";
import { readLocalFiles } from "../store/local_files.ts";
import { gitIn, isInPlace, privatePath, readMark, updateWorktree } from "../store/ownership.ts";
import {
  deleteRetirement,
  getRetirement,
  insertRetirement,
  type Retirement,
  retirementsOf,
} from "../store/retirements.ts";
import { freeUnreferenced, putContent } from "../store/saved_contents.ts";
import { getWorktree } from "../store/worktrees.ts";
import { exists, makePrivateFolder, removeTree, writeJson } from "../system/files.ts";
import { moveWhole } from "../system/move.ts";
import { newId } from "../system/text.ts";
import { uninterruptible, type Workspace } from "../workspace.ts";
import type { Inspection } from "./inspection.ts";
import {
  anchorRef,
  type Cleanup,
  cleanupPath,
  removedGitDir,
  retirementPath,
  trashPath,
} from "./layout.ts";
import { fileInfo, fitsBudget, type LocalBackup, warnNearBudget } from "./local_backup.ts";
import { writeRecord } from "./records.ts";
import { upstreamOf } from "./upstream.ts";

/**
 * Saves what an inspection without blockers found, and takes the folder from its path. The caller
 * holds the worktree's lock. One rename decides: before it all is undone, after it all completed.
 */
export async function removeInspected(
  ws: Workspace,
  inspection: Inspection,
  { operation, discard }: { operation: string; discard: boolean },
): Promise<Retirement> {
  const { worktree, present, contents: { links, submodules, backup } } = inspection;
  const retirement = await draftRetirement(ws, inspection, operation, discard);
  const cleanup = { retirement, links, submodules };
  const intent = beginIntent<Cleanup>(ws, "retire", worktree.id, cleanup);
  await carryOut(ws, intent, resumeRemoval, async () => {
    const anchors = Object.entries(retirement.anchors).map(([ref, to]) => ({
      ref,
      from: null,
      to,
    }));
    await changeRefs(ws.git.withoutHooks(), anchors, `wt: ${operation}`);
    saveRecord(ws, retirement, backup.contents);
    ws.context.signal.throwIfAborted();
    if (present) Deno.renameSync(worktree.path, trashPath(retirement));
    await complete(uninterruptible(ws), cleanup);
  });
  warnNearBudget(ws);
  return retirement;
}

export const resumeRemoval: Resumer<Cleanup> = async (ws, { data: cleanup }) => {
  const { retirement } = cleanup;
  const { id, worktree } = retirement;
  const moved = exists(trashPath(retirement)) || exists(cleanupPath(ws, id));
  if (moved || (getRetirement(ws, id) && !isInPlace(ws, worktree))) {
    return await complete(ws, cleanup);
  }
  await dropRetirement(ws, id);
  updateWorktree(ws, worktree, { lifecycle: "active" });
};

/** Deletes all that a retirement holds. The row goes last, so that a retry finds the rest. */
export async function dropRetirement(ws: Workspace, id: string): Promise<void> {
  const anchors = [...(await readRefs(ws.git, [anchorRef(id, "")])).values()];
  const deletions = anchors.map(({ name, oid }) => ({ ref: name, from: oid, to: null }));
  await changeRefs(ws.git.withoutHooks(), deletions, "wt: forget");
  await removeTree(retirementPath(ws, id));
  deleteRetirement(ws, id);
  freeUnreferenced(ws.store);
}

async function draftRetirement(
  ws: Workspace,
  inspection: Inspection,
  operation: string,
  discard: boolean,
): Promise<Retirement> {
  const { worktree, head, branch, history, gitFiles, contents } = inspection;
  const { changes, deleted, modes, movedSubmodules, setAside, generated, backup } = contents;
  const id = newId();
  const earlier = history.commits.filter((commit) => commit !== head);
  const { local, ignored } = await findStagedSecrets(ws, inspection);
  const git = inspection.present ? gitIn(ws, worktree) : gitOn(ws.git, privatePath(ws, worktree));
  const [reflog, staged] = await Promise.all([
    earlier.length > 0 ? wrapInCommit(ws.git, head, earlier) : null,
    changes.some(({ code }) => code[0] !== " ") || movedSubmodules.length > 0
      ? commitIndex(git, head, [...local, ...ignored], movedSubmodules)
      : null,
  ]);
  const refs = Object.values(history.refs).map((oid, index) => [`ref-${index}`, oid] as const);
  const anchors = [...Object.entries({ head, reflog, staged }), ...refs]
    .flatMap(([name, oid]) => oid ? [[anchorRef(id, name), oid]] : []);
  const delivery = discard && worktree.delivery !== "delivered" ? "discarded" : worktree.delivery;
  return {
    id,
    // A restore takes the latest, so a clock that was set back must not reorder them.
    retiredAt: Math.max(Date.now(), (retirementsOf(ws, worktree)[0]?.retiredAt ?? 0) + 1),
    operation,
    worktree: { ...worktree, lifecycle: "retired", delivery },
    head,
    branch,
    upstream: upstreamOf(ws, branch),
    delivered: contents.delivered,
    staged,
    stagedIgnored: ignored,
    changes,
    modes,
    deleted,
    privateRefs: history.refs,
    anchors: Object.fromEntries(anchors),
    localFiles: backup.files,
    setAside,
    onlyDelivered: new Set(setAside).isSubsetOf(new Set(contents.deliveredCopies)),
    gitFiles,
    generated,
  };
}

/** New files in the index that must not end up under a ref, which can be pushed. */
async function findStagedSecrets(ws: Workspace, { worktree, present, contents }: Inspection) {
  const added = contents.changes.filter(({ code }) => code[0] === "A");
  if (added.length === 0) return { local: [], ignored: [] };
  const copied = new Set(readLocalFiles(ws, worktree).copied.map(({ path }) => path));
  const hidden = new Set(contents.changes.flatMap(({ path, hiddenBy }) => hiddenBy ? path : []));
  // Only where the folder has the same content can the index's copy be done without.
  const alike = added.filter(({ code, path }) =>
    present && code === "A " && !copied.has(path) && !hidden.has(path) &&
    fileInfo(worktree.path, path)
  );
  return {
    local: added.map(({ path }) => path).filter((path) => copied.has(path)),
    ignored: [...await ignoredAmong(gitIn(ws, worktree), alike.map(({ path }) => path))],
  };
}

function saveRecord(ws: Workspace, retirement: Retirement, contents: LocalBackup["contents"]) {
  writeRecord(ws, retirement);
  ws.store.transaction(() => {
    // Another project may have used the room since the check.
    if (!fitsBudget(ws.store, contents)) {
      throw refusal("storage_full", "Saving the local files would exceed the storage budget", {
        hint: "Make room with `wt storage --limit <MiB>` or `wt storage forget`.",
      });
    }
    for (const [sha256, bytes] of contents) putContent(ws.store, sha256, bytes);
    insertRetirement(ws, retirement);
    updateWorktree(ws, retirement.worktree, { lifecycle: "retiring" });
  });
}

async function complete(ws: Workspace, cleanup: Cleanup): Promise<void> {
  const { retirement } = cleanup;
  const { id, worktree, head, operation } = retirement;
  const [gitDir, removed] = [privatePath(ws, worktree), removedGitDir(ws, id)];
  await withLock(ws, "repository", (ws) => {
    if (readMark(ws, gitDir)?.id === worktree.id) Deno.renameSync(gitDir, removed);
  });
  await setAside(ws, id, "files", trashPath(retirement), retirement.setAside);
  await setAside(ws, id, "git", removed, retirement.gitFiles);
  ws.store.transaction(() => {
    if (!getRetirement(ws, id)) insertRetirement(ws, retirement);
    if (getWorktree(ws.store, worktree.id)?.lifecycle === "retired") return;
    const retired = updateWorktree(ws, worktree, {
      lifecycle: "retired",
      delivery: worktree.delivery,
    });
    recordOperation(ws, operation, retired, { oldOid: head, detail: { retirement: id } });
  });
  makePrivateFolder(dirname(cleanupPath(ws, id)));
  if (!exists(cleanupPath(ws, id))) writeJson(cleanupPath(ws, id), cleanup);
  requestChore(ws, "cleanup", id, id);
}

async function setAside(ws: Workspace, id: string, part: string, root: string, paths: string[]) {
  for (const path of paths) {
    const [from, to] = [join(root, path), retirementPath(ws, id, part, path)];
    if (!exists(from) || exists(to)) continue;
    const scratch = retirementPath(ws, id, "partial");
    await moveWhole(ws.context, { from, to, scratch });
  }
}
