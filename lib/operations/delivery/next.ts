import { inform, warn } from "../../context.ts";
import { alterCheckout, withPrimary } from "../../delivery/alteration.ts";
import { primarySite, settledHead, siteAt } from "../../delivery/checkout.ts";
import { refuse } from "../../delivery/codes.ts";
import { publishedAs } from "../../delivery/concerns.ts";
import { readSettledDelta } from "../../delivery/delta.ts";
import { command, stateAfter } from "../../delivery/machine.ts";
import { merge } from "../../delivery/merging.ts";
import { type Delivery, deliveryRef, readRecord } from "../../delivery/records.ts";
import { rewriteTaskFiles } from "../../delivery/task_files.ts";
import { failure, refusal, toWtError } from "../../errors.ts";
import { attachHead } from "../../git/checkouts.ts";
import { followGitlinks } from "../../git/committing.ts";
import { diffIndex, diffTrees, entriesBy, isGitlink } from "../../git/entries.ts";
import { type Head, setRefs } from "../../git/head.ts";
import { editsFor, viewIndex } from "../../git/index_edits.ts";
import { wrapInCommit } from "../../git/merge.ts";
import { changeRefs } from "../../git/refs.ts";
import { commitIndex } from "../../git/tracked_files.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { readLocalFiles } from "../../store/local_files.ts";
import { gitIn, refreshWorktree, updateWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { plural } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { takenBranchNames } from "../../worktrees/naming.ts";
import { firstFree } from "../../worktrees/slug.ts";
import { provision, type Provisioned } from "../provision.ts";
import { restoreWorktree } from "../restore.ts";

export interface NextIteration extends Provisioned {
  /** 2 after the first delivery. */
  iteration: number;
  /** The primary's HEAD, which the iteration starts from. */
  base: string;
  /** Paths that were edited after the delivery. They stay, as uncommitted changes. */
  carried: string[];
}

/** Starts a delivered task's next iteration at the same path, from the primary's latest HEAD. */
export function beginNextIteration(ws: Workspace, target: Worktree): Promise<NextIteration> {
  return withLock(ws, worktreeLock(target), async (ws) => {
    let worktree = refreshWorktree(ws, target);
    stateAfter(worktree, "next");
    const { deliveries } = readRecord(ws, worktree);
    const delivered = deliveries.at(-1)?.review.tree;
    if (!delivered) {
      throw refusal("recovery_required", `The record of what ${worktree.name} delivered is gone`, {
        hint: "Start a new task with `wt new`.",
      });
    }
    const start = await settledHead(ws, primarySite(ws));
    const retired = worktree.lifecycle === "retired";
    if (retired) {
      const restored = await restoreWorktree(ws, worktree, { setup: false });
      worktree = updateWorktree(ws, restored.worktree, { delivery: "delivered" });
    }
    const moved = await withPrimary(ws, (ws) => moveOnto(ws, worktree, start, delivered))
      .catch((cause) => Promise.reject(retired ? afterRestore(worktree, cause) : cause));
    await warnIfTakenBack(ws, worktree, start, deliveries);
    const provisioned = await provision(ws, moved.worktree);
    const iteration = deliveries.length + 1;
    return { ...provisioned, iteration, base: start.commit, carried: moved.carried };
  });
}

/** After a reset or a revert in the primary, the delivered work has just left its last checkout. */
async function warnIfTakenBack(ws: Workspace, task: Worktree, start: Head, deliveries: Delivery[]) {
  const { base, tree } = deliveries.at(-1)!.review;
  const merged = await merge(ws, { base, ours: start.commit, theirs: tree });
  if (!merged.clean || merged.tree === start.tree) return;
  warn(ws.context, `${start.branch ?? "HEAD"} lacks work that was delivered, so the task does too`);
  const ref = deliveryRef(task, `delivered-${deliveries.length}`);
  inform(ws.context, `\`git cherry-pick -n ${ref}\` brings it back`);
}

/** A refusal promises that nothing changed, which no longer holds once the worktree is back. */
function afterRestore({ path }: Worktree, cause: unknown): unknown {
  const { kind, code, message, evidence, hint, details } = toWtError(cause);
  if (kind !== "refused") return cause;
  return failure(code, message, {
    evidence: [...evidence, `The worktree was restored as it was retired: ${path}`],
    hint: hint ?? undefined,
    details: { ...details, path },
  });
}

async function moveOnto(ws: Workspace, before: Worktree, start: Head, delivered: string) {
  const site = siteAt(ws, before.path);
  const git = gitIn(ws, before);
  const content = await readSettledDelta(ws, before);
  const merged = await merge(ws, { base: delivered, ours: start.commit, theirs: content.tree });
  if (!merged.clean) {
    throw refuse({
      code: "conflict",
      message: `Edits made in ${before.name} after its delivery conflict with the primary's HEAD`,
      hint: `Take them back, or save and remove all with ${command("discard", before)}.`,
      paths: merged.conflicts,
    });
  }
  const carried = (await diffTrees(git, start.tree, merged.tree)).map(({ path }) => path);
  const { deliveries } = readRecord(ws, before);
  const worktree = await alterCheckout(ws, before, site, async (copies) => {
    const trees = { from: content.tree, to: merged.tree };
    const steps = await rewriteTaskFiles(ws, before, { ...trees, copies });
    const current = await ontoOwnBranch(ws, before, await settledHead(ws, site));
    const staged = await diffIndex(git, start.commit);
    const view = await viewIndex(git, staged.map(({ path }) => path));
    await keepIteration(ws, current, content, deliveries.length);
    const ref = `refs/heads/${current.branch}`;
    return {
      steps,
      index: editsFor(view, entriesBy(staged, "from")),
      move: content.head === start.commit
        ? undefined
        : { ref, from: content.head, to: start.commit, reason: "wt: next iteration" },
      outcome: {
        operation: "next",
        facts: { oldOid: content.head, newOid: start.commit },
        worktree: {
          delivery: stateAfter(current, "next"),
          baseRef: start.branch && `refs/heads/${start.branch}`,
          baseOid: start.commit,
          // Files that came in may include a lockfile or a migration.
          ...merged.tree === content.tree ? {} : { setup: "pending" },
        },
        record: { deliveries },
      },
    };
  });
  const pointers = (await diffTrees(git, content.tree, merged.tree))
    .filter(({ from, to }) => isGitlink(from) && isGitlink(to));
  await followGitlinks(git, pointers.map(({ path }) => path));
  if (carried.length > 0) {
    inform(
      ws.context,
      `Kept the edits made since the delivery, in ${plural(carried.length, "file")}`,
    );
  }
  return { worktree, carried };
}

/** The old iteration's commits, index and files stay reachable once its branch has moved. */
async function keepIteration(
  ws: Workspace,
  worktree: Worktree,
  { head, tree }: { head: string; tree: string },
  iteration: number,
): Promise<void> {
  const local = readLocalFiles(ws, worktree).copied.map(({ path }) => path);
  const staged = await commitIndex(gitIn(ws, worktree), head, local);
  const all = await wrapInCommit(ws.git, tree, [staged]);
  await setRefs(ws.git, { [deliveryRef(worktree, `iteration-${iteration}`)]: all });
}

/** The branch is about to be rewritten, so one that is published or not wt's is left behind. */
async function ontoOwnBranch(ws: Workspace, worktree: Worktree, head: Head): Promise<Worktree> {
  const own = worktree.createdBranch && head.branch && head.branch === worktree.branch;
  if (own && !await publishedAs(ws, worktree)) return worktree;
  return await withLock(ws, "repository", async (ws) => {
    const stem = worktree.branch ?? worktree.name;
    const branch = firstFree(stem, await takenBranchNames(ws, stem));
    const creation = { ref: `refs/heads/${branch}`, from: null, to: head.commit };
    await changeRefs(ws.git, [creation], "branch: Created by wt next");
    await attachHead(ws.git.at(worktree.path), branch);
    inform(ws.context, `${stem} stays as it is; the new branch is ${branch}`);
    return updateWorktree(ws, worktree, { branch, createdBranch: true });
  });
}
