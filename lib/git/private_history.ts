import { join } from "node:path";
import { listFolder, lstat, readText } from "../system/files.ts";
import { listPrivateGitDirs } from "./links.ts";
import type { Git } from "./git.ts";
import { existingCommits } from "./objects.ts";
import { readRefs } from "./refs.ts";

/** Git on a git directory alone, which works when its checkout is gone. */
export function gitOn(git: Git, gitDir: string): Git {
  return git.at(gitDir).with({ env: { GIT_DIR: gitDir, GIT_WORK_TREE: gitDir } });
}

/** What dies with a checkout's private git directory. */
export interface PrivateHistory {
  /** Every commit in HEAD's reflog and the branch's, and the private refs' logs. */
  commits: string[];
  /** Oids by full name. */
  refs: Record<string, string>;
}

export async function readPrivateHistory(git: Git, branch: string | null): Promise<PrivateHistory> {
  const own = ["HEAD", ...branch ? [`refs/heads/${branch}`] : []];
  const [logged, refs, pseudo] = await Promise.all([
    git.lines(["rev-list", "--walk-reflogs", ...own, "--"]),
    readRefs(git, ["refs/worktree", "refs/bisect", "refs/rewritten"]),
    existingCommits(git, ["ORIG_HEAD", ...oidsInLogs(join(git.cwd, "logs"))]),
  ]);
  return {
    commits: [...new Set([...logged, ...pseudo])],
    refs: Object.fromEntries([...refs.values()].map(({ name, oid }) => [name, oid])),
  };
}

/** Log files also name the commit that each entry left, which `--walk-reflogs` does not show. */
function oidsInLogs(folder: string): string[] {
  return listFolder(folder).flatMap(({ name, isDirectory }) => {
    if (isDirectory) return oidsInLogs(join(folder, name));
    const entries = readText(join(folder, name))?.matchAll(/^([0-9a-f]{40,}) ([0-9a-f]{40,}) /gm);
    return [...entries ?? []].flatMap((entry) => entry.slice(1));
  });
}

const OPERATION_FILES: [file: string, operation: string][] = [
  ["rebase-merge", "rebase"],
  ["rebase-apply/applying", "am"],
  ["rebase-apply", "rebase"],
  ["MERGE_HEAD", "merge"],
  ["MERGE_AUTOSTASH", "merge"],
  ["CHERRY_PICK_HEAD", "cherry-pick"],
  ["REVERT_HEAD", "revert"],
  ["sequencer", "cherry-pick"],
  ["BISECT_START", "bisect"],
  ["NOTES_MERGE_PARTIAL", "notes merge"],
];

/** The git command that is paused in the git directory that `git` is on, if any. */
export async function pausedOperation(git: Git): Promise<string | undefined> {
  const found = OPERATION_FILES.find(([file]) => lstat(join(git.cwd, file)))?.[1];
  if (found || !lstat(join(git.cwd, "reftable"))) return found;
  for (const [name, operation] of OPERATION_FILES.filter(([file]) => /^[CRM].+[DH]$/.test(file))) {
    if (await git.succeeds(["show-ref", "--verify", "--quiet", name])) return operation;
  }
}

/** Whether a rebase or a bisect in any checkout will return to the branch. */
export function isBranchPaused(commonDir: string, branch: string): boolean {
  const files = ["rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"];
  return [commonDir, ...listPrivateGitDirs(commonDir)].some((gitDir) =>
    files.some((file) => readText(join(gitDir, file))?.trim().replace("refs/heads/", "") === branch)
  );
}

/** The commits in refs, stashes and reflogs that neither a remote-tracking ref nor `held` holds. */
export function unpushedCommits(git: Git, held: string[] = []): Promise<string[]> {
  const input = held.map((oid) => `^${oid}\n`).join("");
  return git.lines(["rev-list", "--all", "--reflog", "--stdin", "--not", "--remotes"], { input });
}

/** The oids of the tags that origin has now. None if it cannot be asked. */
export async function tagsOnOrigin(git: Git): Promise<string[]> {
  const lines = await git.with({ env: { GIT_TERMINAL_PROMPT: "0" } })
    .lines(["ls-remote", "--tags", "--refs", "origin"], { allow: "any" });
  return lines.map((line) => line.split("\t")[0]!);
}

/** Whether the repository's refs hold every one of these commits. */
export async function holdsCommits(git: Git, commits: string[]): Promise<boolean> {
  if ((await existingCommits(git, commits)).length < commits.length) return false;
  const input = `${commits.join("\n")}\n`;
  return await git.text(["rev-list", "-1", "--stdin", "--not", "--all"], { input }) === "";
}

/** Tells a submodule's git directory where its files are now. */
export async function setWorkTree(git: Git, folder: string): Promise<void> {
  await git.run(["config", "--local", "core.worktree", folder]);
}
