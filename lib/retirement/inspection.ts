import { join } from "node:path";
import { loadProject, type Project } from "../config/settings.ts";
import { untrustedCommands, untrustedError } from "../config/trust.ts";
import { gitOn, type PrivateHistory, readPrivateHistory } from "../git/private_history.ts";
import { resolveCommit } from "../git/refs.ts";
import { readStagedChanges } from "../git/tracked_files.ts";
import type { Located } from "../store/locate.ts";
import { privatePath, readMark } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { sleep } from "../system/concurrency.ts";
import { exists } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type Blocker, blockOn, failedCheck } from "./blockers.ts";
import { accountForContents, type ContentRules, type Contents, noContents } from "./contents.ts";
import { blockOnOperations, blockOnSubmoduleHistory, otherGitFiles } from "./git_directory.ts";
import { describeProcess, findWorkingProcesses, type WorkingProcess } from "./processes.ts";
import { blockOnStanding } from "./standing.ts";

export interface InspectionRules extends ContentRules {
  stopProcesses: boolean;
}

/** One look at everything that a removal would delete. */
export interface Inspection {
  worktree: Worktree;
  blockers: Blocker[];
  /** The folder is there. It is not after an `rm -rf`. */
  present: boolean;
  /** The private git directory is there. It is not after a `git worktree remove` or `prune`. */
  registered: boolean;
  head: string;
  branch: string | null;
  history: PrivateHistory;
  gitFiles: string[];
  contents: Contents;
  processes: WorkingProcess[];
  /** The project, when its teardown is owed. */
  tearDown: Project | undefined;
}

/** Runs every check at once, on a checkout whose identity is settled. It changes nothing. */
export async function inspectWorktree(
  ws: Workspace,
  located: Located,
  worktree: Worktree,
  rules: InspectionRules,
): Promise<Inspection> {
  const { checkout } = located;
  const gitDir = privatePath(ws, worktree);
  const present = exists(worktree.path);
  const registered = readMark(ws, gitDir)?.id === worktree.id;
  const branch = checkout ? checkout.branch : worktree.branch;
  const unborn = checkout !== undefined && !checkout.head;
  const failed: Blocker[] = [];
  const check = async <T>(applies: boolean, run: () => Promise<T>): Promise<T | undefined> => {
    try {
      return applies ? await run() : undefined;
    } catch (error) {
      ws.context.signal.throwIfAborted();
      failed.push(failedCheck(error));
    }
  };
  const project = await check(present, () => loadProject(ws, worktree.project));
  const [contents = noContents(), history, operations = [], submodules = [], processes = []] =
    await Promise.all([
      check(project !== undefined, () => accountForContents(ws, worktree, project!, rules)),
      check(registered && !unborn, () => readPrivateHistory(gitOn(ws.git, gitDir), branch)),
      check(registered, () => blockOnOperations(ws.git, gitDir, worktree.path)),
      check(registered, () => blockOnSubmoduleHistory(ws, gitDir)),
      // The pause lets git start first, as reading the process table holds up this thread.
      check(present, () => sleep(0).then(() => findWorkingProcesses(ws.context, worktree.path))),
    ]);
  const head = checkout?.head ?? await lastKnownCommit(ws, worktree, registered);
  if (!present && exists(join(gitDir, "index"))) {
    contents.changes = await check(registered, () =>
      readStagedChanges(gitOn(ws.git, gitDir), head)) ?? [];
  }
  const owed = worktree.setupRan && !worktree.foreign && project?.settings.teardown !== undefined;
  const blockers = [
    ...blockOnStanding(ws, located, worktree, { anyBranch: rules.discard }),
    ...blockOn(
      unborn ? [worktree.path] : [],
      "no_commits",
      `Its branch ${branch} has no commit`,
      "Make one, or switch to another branch.",
    ),
    ...operations,
    ...contents.blockers,
    ...submodules,
    ...rules.stopProcesses ? [] : blockOnProcesses(worktree, processes, rules),
    ...owed ? blockOnTrust(ws, project) : [],
    ...failed,
  ];
  return {
    worktree,
    blockers,
    present,
    registered,
    head,
    branch,
    history: history ?? { commits: [], refs: {} },
    gitFiles: registered ? otherGitFiles(gitDir) : [],
    contents,
    processes,
    tearDown: owed ? project : undefined,
  };
}

async function lastKnownCommit(ws: Workspace, worktree: Worktree, registered: boolean) {
  const own = registered && await resolveCommit(gitOn(ws.git, privatePath(ws, worktree)), "HEAD");
  return own || worktree.branch && await resolveCommit(ws.git, `refs/heads/${worktree.branch}`) ||
    worktree.baseOid;
}

function blockOnProcesses(
  { name }: Worktree,
  processes: WorkingProcess[],
  { discard }: InspectionRules,
): Blocker[] {
  const command = `wt ${discard ? "discard" : "retire"} ${shellQuote(name)} --stop-processes`;
  return blockOn(
    processes.map(describeProcess),
    "in_use",
    "Processes are working in it",
    `End them, or run \`${command}\`.`,
  );
}

function blockOnTrust(ws: Workspace, project: Project): Blocker[] {
  if (untrustedCommands(ws, project, ["teardown"]).length === 0) return [];
  const { code, message, evidence, hint } = untrustedError(project, ["teardown"]);
  return blockOn(evidence, code, message, hint!);
}
