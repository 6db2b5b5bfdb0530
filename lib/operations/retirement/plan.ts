import { type Blocker, failedCheck } from "../../retirement/blockers.ts";
import type { BranchReview, RemoteBranchReview } from "../../retirement/branch_review.ts";
import { type Inspection, inspectWorktree } from "../../retirement/inspection.ts";
import type { WorkingProcess } from "../../retirement/processes.ts";
import { blockOnIdentity } from "../../retirement/standing.ts";
import type { Located } from "../../store/locate.ts";
import { retirementsOf, savedFiles } from "../../store/retirements.ts";
import type { Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import type { RemovalMode } from "../area.ts";
import { AREAS } from "../areas.ts";

export interface RemovalOptions {
  mode: RemovalMode;
  /** Move unknown ignored files, and local files over the limits, into the retirement. */
  setAside?: boolean;
  /** End the processes that work in the checkout. */
  stopProcesses?: boolean;
}

/** What a removal would do. The prompt, `--dry-run` and `--json` all show this. */
export interface RetirementPlan {
  mode: RemovalMode;
  name: string;
  path: string;
  /** `null` for a checkout that wt does not own. */
  worktreeId: string | null;
  /** The folder is gone already, so only branches are left to delete. */
  retired: boolean;
  /** The worktree's latest retirement, so that a plan cannot outlive a retire and a restore. */
  lastRetirement: string | null;
  branch: string | null;
  head: string | null;
  blockers: Blocker[];
  options: { setAside: boolean; stopProcesses: boolean };
  /** The checkout's content is exactly what was delivered. */
  delivered: boolean;
  /** Tracked paths whose changes are saved. */
  changes: string[];
  /** Local files that go into the database. */
  savedFiles: string[];
  /** What is moved into the retirement's folder. */
  setAside: string[];
  /** What is deleted for good. */
  generated: string[];
  processes: WorkingProcess[];
  teardown: string | null;
  /** Present once reviewed, which may need the network. `null` if there can be no such branch. */
  localBranch?: BranchReview | null;
  remoteBranch?: RemoteBranchReview | null;
}

export interface Examined {
  plan: RetirementPlan;
  /** Absent when there is nothing of ours to look into. */
  inspection?: Inspection;
}

export async function examine(
  ws: Workspace,
  located: Located,
  { mode, setAside = false, stopProcesses = false, deep }: RemovalOptions & { deep: boolean },
): Promise<Examined> {
  const { name, path, branch, checkout, worktree } = located;
  const [last] = worktree ? retirementsOf(ws, worktree) : [];
  const retired = worktree?.lifecycle === "retired";
  const discard = mode === "discard";
  const plan: RetirementPlan = {
    mode,
    name,
    path,
    worktreeId: worktree?.id ?? null,
    retired,
    lastRetirement: last?.id ?? null,
    branch: retired && last ? last.branch : branch,
    head: (retired ? last?.head : checkout?.head) ?? null,
    blockers: retired ? [] : blockOnIdentity(ws, located),
    options: { setAside: setAside || discard, stopProcesses },
    delivered: retired && last?.delivered === true,
    changes: [],
    savedFiles: [],
    setAside: [],
    generated: [],
    processes: [],
    teardown: null,
  };
  if (!worktree || retired || plan.blockers.length > 0) return { plan };

  const deliveredTree = AREAS.map((area) => area.deliveredTree?.(ws, worktree)).find(Boolean);
  const rules = { ...plan.options, discard, deliveredTree, deep };
  const [inspection, objections] = await Promise.all([
    inspectWorktree(ws, located, worktree, rules),
    askAreas(ws, worktree, mode),
  ]);
  const { head, contents, processes, tearDown } = inspection;
  Object.assign(
    plan,
    {
      head,
      blockers: [...objections, ...inspection.blockers],
      delivered: contents.delivered,
      changes: contents.changes.map(({ path }) => path),
      savedFiles: savedFiles(contents.backup.files).map(({ path }) => path),
      setAside: contents.setAside,
      generated: contents.generated,
      processes,
      teardown: tearDown?.settings.teardown ?? null,
    } satisfies Partial<RetirementPlan>,
  );
  return { plan, inspection };
}

async function askAreas(ws: Workspace, worktree: Worktree, mode: RemovalMode): Promise<Blocker[]> {
  try {
    const notices = await Promise.all(AREAS.map((area) => area.blockRemoval?.(ws, worktree, mode)));
    return notices.flatMap((found) => found ?? [])
      .map(({ code, message, hint = "See `wt status`." }) => ({ code, message, hint, paths: [] }));
  } catch (error) {
    ws.context.signal.throwIfAborted();
    return [failedCheck(error)];
  }
}
