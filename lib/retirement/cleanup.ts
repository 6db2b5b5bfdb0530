import { join, relative } from "node:path";
import { toWtError } from "../errors.ts";
import { detachHead } from "../git/checkouts.ts";
import { gitOn, setWorkTree } from "../git/private_history.ts";
import type { Chore } from "../journal/chores.ts";
import { withLock } from "../journal/locks.ts";
import { compactIfWorthwhile, freeUnreferenced } from "../store/saved_contents.ts";
import { exists, parentsOf, readJson, removeFile, removeTree, writeJson } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { blockOnSubmoduleHistory, surveySubmodules } from "./git_directory.ts";
import { keepLargeFiles } from "./large_files.ts";
import { type Cleanup, cleanupPath, removedGitDir, trashPath } from "./layout.ts";
import { equalsPrimary, fileInfo, readLocalFile } from "./local_backup.ts";
import { readProcessTable } from "./process_table.ts";
import { surveyCheckout } from "./survey.ts";

/** Deletes a removed folder, after a second and deeper look shows that nothing in it is new. */
export const cleanUp: Chore<string> = (ws, id) =>
  withLock(ws, `task:trash-${id}`, (ws) => verifyAndDelete(ws, id));

async function verifyAndDelete(ws: Workspace, id: string): Promise<void> {
  const cleanup = readJson<Cleanup>(cleanupPath(ws, id));
  if (!cleanup) return;
  const trash = trashPath(cleanup.retirement);
  const keep = (reason: string, paths: string[], busy = false) =>
    writeJson(cleanupPath(ws, id), { ...cleanup, kept: { reason, paths, busy, at: Date.now() } });
  try {
    await keepLargeFiles(ws, cleanup.retirement);
    if (!cleanup.verified && exists(trash)) {
      // Writers first: one that closes its file during the survey would escape both.
      const open = await findOpenFiles(ws, cleanup);
      if (open.length > 0) return keep("a process is still writing to it", open, true);
      const late = await findUnaccounted(ws, cleanup);
      if (late.length > 0) return keep("it holds files that were not saved", late);
      cleanup.verified = true;
      writeJson(cleanupPath(ws, id), { ...cleanup, kept: undefined });
    }
    await removeTree(trash);
    await removeTree(removedGitDir(ws, id));
  } catch (error) {
    ws.context.signal.throwIfAborted();
    const { message, evidence } = toWtError(error);
    return keep(message, evidence, true);
  }
  removeFile(cleanupPath(ws, id));
  freeUnreferenced(ws.store);
  compactIfWorthwhile(ws.store);
}

function outsideGenerated({ retirement }: Cleanup, paths: string[]): string[] {
  const generated = new Set(retirement.generated);
  return paths.filter((path) => ![...parentsOf(path), path].some((at) => generated.has(at)));
}

async function findOpenFiles(ws: Workspace, cleanup: Cleanup): Promise<string[]> {
  const trash = trashPath(cleanup.retirement);
  const { users } = await readProcessTable(ws.context, trash);
  const open = users.flatMap(({ writing }) => writing.map((file) => relative(trash, file)));
  return outsideGenerated(cleanup, open);
}

async function findUnaccounted(ws: Workspace, cleanup: Cleanup): Promise<string[]> {
  const { id, localFiles, generated } = cleanup.retirement;
  const trash = trashPath(cleanup.retirement);
  const git = ws.git.at(trash);
  await reconnect(ws, cleanup);
  const accounted = localFiles.filter(({ fate }) => fate === "saved" || fate === "shared");
  const survey = await surveyCheckout(git, {
    localFiles: accounted.map(({ path }) => path),
    links: cleanup.links,
    disposable: generated,
    deep: true,
  });
  const inner = await surveySubmodules(git, removedGitDir(ws, id), survey.submodules, {
    deep: true,
  });
  // The foreground has asked about the tags, and a chore stays off the network.
  const commits = await blockOnSubmoduleHistory(ws, removedGitDir(ws, id), { tagsChecked: true });
  inner.unsaved.push(...commits.flatMap(({ paths }) => paths));
  const rewritten: string[] = [];
  for (const file of localFiles.filter(({ path }) => fileInfo(trash, path))) {
    const same = file.fate === "saved"
      ? (await readLocalFile(trash, file.path)).sha256 === file.sha256
      : file.fate === "shared" && equalsPrimary(ws, trash, file.path);
    if (!same) rewritten.push(file.path);
  }
  // Every changed file was set aside, so one that is here now was written later.
  const changed = survey.changes.map(({ path }) => path)
    .filter((path) => fileInfo(trash, path) || path.includes("\ufffd"));
  const added = outsideGenerated(cleanup, [...survey.untracked, ...survey.unknown]);
  return [
    ...new Set([...changed, ...added, ...rewritten, ...survey.repositories, ...inner.unsaved]),
  ];
}

/** Makes git work in the removed folder again, for the survey and for whoever has to look. */
async function reconnect(ws: Workspace, { retirement, submodules }: Cleanup): Promise<void> {
  const { id, head } = retirement;
  const [trash, removed] = [trashPath(retirement), removedGitDir(ws, id)];
  for (const { path, gitDir } of [{ path: "", gitDir: "" }, ...submodules]) {
    Deno.writeTextFileSync(join(trash, path, ".git"), `gitdir: ${join(removed, gitDir)}\n`);
    if (path) await setWorkTree(gitOn(ws.git, join(removed, gitDir)), join(trash, path));
  }
  // The branch may be deleted by now.
  await detachHead(gitOn(ws.git, removed), head);
}
