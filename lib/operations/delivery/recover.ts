import { alterationsAmong } from "../../delivery/alteration.ts";
import { findSite } from "../../delivery/checkout.ts";
import { awaitingCompletion, type Condition, recoveryRequired } from "../../delivery/codes.ts";
import { holdsContent } from "../../delivery/disk.ts";
import { type FileStep, type Kept, matches } from "../../delivery/file_steps.ts";
import { copiesPath, receiptOf } from "../../delivery/records.ts";
import { refusalOf, undoBlocker } from "../../delivery/undo.ts";
import { type Head, readHead } from "../../git/head.ts";
import { abandonedIntents } from "../../journal/intents.ts";
import { isInPlace, refreshWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { checkFinish } from "./finish_plan.ts";

export type RecoveryAction = "undo" | "save" | "hand-off";

/** One file that wt wrote, with the paths of its saved copies. `null` means no such file. */
export interface FileEvidence {
  path: string;
  now: "as-written" | "as-before" | "changed";
  before: string | null;
  written: string | null;
}

export interface RecoveryReport {
  name: string;
  situation: "nothing" | "previewing" | "detached" | "interrupted";
  /** The actions that are provably safe now. */
  actions: RecoveryAction[];
  /** Why the others are not. */
  blocked: Partial<Record<RecoveryAction, Condition>>;
  evidence: {
    checkout: string | null;
    previewedOn: Pick<Head, "commit" | "branch"> | null;
    head: Pick<Head, "commit" | "branch"> | null;
    /** The delta is the change from the commit `base` to `tree`. */
    review: { id: string; revision: number; base: string; tree: string } | null;
    files: FileEvidence[];
  };
}

/** Looks at a task's preview, or at a write of it that was interrupted. Writes nothing. */
export async function inspectRecovery(ws: Workspace, target: Worktree): Promise<RecoveryReport> {
  const worktree = refreshWorktree(ws, target);
  const receipt = receiptOf(ws, worktree);
  const stuck = stuckAlteration(ws, worktree);
  const written = stuck
    ? { ...stuck.data, copies: stuck.id, steps: stuck.data.alteration?.steps ?? [] }
    : receipt;
  const root = written && findSite(ws, written.gitDir)?.root;
  const head = root ? await readHead(ws.git.at(root)) : undefined;
  const blocked: RecoveryReport["blocked"] = {};
  if (stuck) {
    blocked.undo = blocked.save = recoveryRequired(worktree);
    if (stuck.data.decided) blocked["hand-off"] = awaitingCompletion(worktree);
  } else if (receipt) {
    [blocked.undo, blocked.save] = await Promise.all([
      undoBlocker(ws, receipt),
      saveBlocker(ws, worktree),
    ]);
  }
  const detached = blocked.undo || receipt?.branch !== head?.branch ||
    worktree.delivery === "detached";
  const situation = stuck
    ? "interrupted"
    : !receipt
    ? "nothing"
    : detached
    ? "detached"
    : "previewing";
  const { review } = receipt ?? {};
  return {
    name: worktree.name,
    situation,
    actions: (["undo", "save", "hand-off"] as const).filter((action) =>
      written && !blocked[action]
    ),
    blocked,
    evidence: {
      checkout: root ?? null,
      previewedOn: receipt ? { commit: receipt.head, branch: receipt.branch } : null,
      head: head ? { commit: head.commit, branch: head.branch } : null,
      review: review
        ? { id: review.id, revision: review.revision, base: review.base, tree: review.tree }
        : null,
      files: root ? describeFiles(root, copiesPath(ws, written.copies), written.steps) : [],
    },
  };
}

export function stuckAlteration(ws: Workspace, { id }: Worktree) {
  return alterationsAmong(abandonedIntents(ws)).find(({ worktreeId }) => worktreeId === id);
}

async function saveBlocker(ws: Workspace, worktree: Worktree): Promise<Condition | undefined> {
  if (isInPlace(ws, worktree)) {
    return await refusalOf(() => checkFinish(ws, worktree, { keepLaterEdits: true }));
  }
  return { code: "missing_folder", message: "Its worktree is gone", hint: "Run `wt doctor`." };
}

function describeFiles(root: string, copies: string, steps: FileStep[]): FileEvidence[] {
  const copyOf = (item: Kept | null) => item?.copy ? `${copies}/${item.copy}` : null;
  return steps.filter(({ from, to }) => holdsContent(from) || holdsContent(to)).map((step) => {
    const is = (side: "from" | "to") => matches({ root, copies }, step.path, step[side]);
    const now = is("to") ? "as-written" : is("from") ? "as-before" : "changed";
    return { path: step.path, now, before: copyOf(step.from), written: copyOf(step.to) };
  });
}
