import { scratchWorkspace } from "../../delivery/checkout.ts";
import { cleanupPending, type Condition } from "../../delivery/codes.ts";
import { readDelta } from "../../delivery/delta.ts";
import { command } from "../../delivery/machine.ts";
import { readRecord, writeRecord } from "../../delivery/records.ts";
import { refusal, toWtError } from "../../errors.ts";
import { resolveCommit } from "../../git/refs.ts";
import { blockedError, type Blocker, explainBlocker } from "../../retirement/blockers.ts";
import { listLocated } from "../../store/locate.ts";
import { gitIn, isInPlace } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { removeWorktree, type RetirementResult } from "../retire.ts";
import { examine } from "../retirement/plan.ts";
import { withTask } from "./task.ts";

/** What became of a delivered worktree. Without `blockers`, a pending clean-up has failed. */
export type Cleanup =
  | ({ status: "retired" } & Pick<RetirementResult, "localBranch" | "editedFiles">)
  | { status: "retained"; until: string | null }
  | ({ status: "pending"; blockers: Blocker[]; evidence: string[] } & Condition);

/** The blockers that a delivery of the work lifts. */
const UNCOMMITTED = ["changes", "hidden_changes", "untracked"];
const PREVIEWED = ["previewing", "preview_detached"];

/** Retires a delivered worktree and its branch, and ends its retention. Returns what stops that. */
export function cleanUpDelivered(ws: Workspace, target: Worktree): Promise<Cleanup> {
  return withTask(ws, target, async (ws, worktree) => {
    requireDelivered(worktree);
    const { deliveries } = readRecord(ws, worktree);
    try {
      const later = await blockOnLaterCommits(ws, worktree);
      if (later.length > 0) throw blockedError(worktree.name, later);
      // A branch that wt did not make is the user's to delete.
      const options = { mode: "retire", deleteBranch: worktree.createdBranch } as const;
      const { localBranch, editedFiles } = await removeWorktree(ws, worktree, options);
      writeRecord(ws, worktree, { deliveries });
      return { status: "retired", localBranch, editedFiles };
    } catch (error) {
      const { kind, message, evidence, details } = toWtError(error);
      if (kind !== "interrupted") writeRecord(ws, worktree, { deliveries });
      const blockers = advised(worktree, details.blockers as Blocker[] | undefined ?? []);
      const why = blockers.length > 0 ? blockers.flatMap(explainBlocker) : [message, ...evidence];
      return { status: "pending", ...cleanupPending(worktree), blockers, evidence: why };
    }
  });
}

export function requireDelivered(worktree: Worktree): void {
  if (worktree.delivery === "delivered") return;
  throw refusal("wrong_state", `${worktree.name} is not delivered`, {
    hint: `Run ${command("finish", worktree)} first.`,
  });
}

/** What keeps a delivered worktree now. Only looks. */
export async function findCleanupBlockers(ws: Workspace, worktree: Worktree): Promise<Blocker[]> {
  const found = await Promise.all([blockOnLaterCommits(ws, worktree), blockersOf(ws, worktree)]);
  return advised(worktree, found.flat());
}

/** What would keep a worktree once its delta is delivered. Only looks. */
export async function foreseeBlockers(ws: Workspace, worktree: Worktree): Promise<Blocker[]> {
  const lifted = [...UNCOMMITTED, ...PREVIEWED];
  return (await blockersOf(ws, worktree)).filter(({ code }) => !lifted.includes(code));
}

async function blockersOf(ws: Workspace, { id }: Worktree): Promise<Blocker[]> {
  const located = (await listLocated(ws)).find(({ worktree }) => worktree?.id === id);
  return located ? (await examine(ws, located, { mode: "retire", deep: false })).plan.blockers : [];
}

/** A retirement would keep them, but a finish that succeeds would seem to have delivered them. */
async function blockOnLaterCommits(ws: Workspace, worktree: Worktree): Promise<Blocker[]> {
  const review = readRecord(ws, worktree).deliveries.at(-1)?.review;
  if (!review || !isInPlace(ws, worktree)) return [];
  if (await resolveCommit(gitIn(ws, worktree), "HEAD") === review.head) return [];
  using scratch = scratchWorkspace(ws);
  const { tree, changes } = await readDelta(scratch, worktree);
  if (tree === review.tree || changes.length === 0) return [];
  const hint = `Go on with ${command("next", worktree)}, or run ${command("retire", worktree)}.`;
  return [{
    code: "undelivered",
    message: "It has commits made after the delivery",
    paths: [],
    hint,
  }];
}

/** Committing, which is the usual advice, would not deliver such work. */
function advised(worktree: Worktree, blockers: Blocker[]): Blocker[] {
  const hint = `Go on with ${command("next", worktree)}, or run ${command("discard", worktree)}.`;
  return blockers.map((blocker) =>
    UNCOMMITTED.includes(blocker.code) ? { ...blocker, hint } : blocker
  );
}
