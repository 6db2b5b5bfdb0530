import { alterCheckout } from "../../delivery/alteration.ts";
import { siteAt } from "../../delivery/checkout.ts";
import { command, stateAfter } from "../../delivery/machine.ts";
import { merge } from "../../delivery/merging.ts";
import { deliveryRef, readRecord } from "../../delivery/records.ts";
import { anchor, draftReview } from "../../delivery/review.ts";
import { rewriteTaskFiles } from "../../delivery/task_files.ts";
import { refusalOf, withdrawPreview } from "../../delivery/undo.ts";
import { failure, type WtError } from "../../errors.ts";
import { diffTrees } from "../../git/entries.ts";
import { setRefs } from "../../git/head.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { abridge } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { HookRun } from "./commit_hooks.ts";
import type { Prepared } from "./finish_plan.ts";
import { previewTask } from "./preview.ts";

/**
 * Brings a hook's edits into the task as a new revision of its review, and returns the error that
 * ends this finish: what was confirmed is no longer what would be committed.
 */
export async function reviseForHookEdits(
  ws: Workspace,
  before: Worktree,
  { plan, content, landing }: Prepared,
  run: HookRun,
): Promise<WtError> {
  const paths = (await diffTrees(ws.git, landing.tree, run.tree)).map(({ path }) => path);
  const merged = await merge(ws, { base: landing.tree, ours: content.tree, theirs: run.tree });
  if (!merged.clean) {
    return failure("commit_failed", "A commit hook edited lines that the task does not have yet", {
      evidence: abridge(merged.conflicts),
      hint: `Merge ${plan.branch} in the worktree, then finish again.`,
    });
  }
  const { tree } = merged;
  const { message, review: { summary } } = plan;
  const review = await draftReview(ws, before, { ...content, tree }, { message, summary });
  const worktree = await withdrawPreview(ws, before);
  await anchor(ws, worktree, { review });
  await setRefs(ws.git, { [deliveryRef(worktree, "hooked")]: run.commit ?? null });
  const hooked = run.commit
    ? { commit: run.commit, parent: plan.head, tree: run.tree, message: plan.message }
    : undefined;
  const revised = await alterCheckout(ws, worktree, siteAt(ws, worktree.path), async (copies) => ({
    steps: await rewriteTaskFiles(ws, worktree, { from: content.tree, to: tree, copies }),
    index: [],
    outcome: {
      operation: "ready",
      facts: { detail: { review: review.id, revision: review.revision, by: "hook" } },
      worktree: { delivery: stateAfter(worktree, "ready") },
      record: { ...readRecord(ws, worktree), review, hooked },
    },
  }));
  const lost = worktree !== before && await refusalOf(() => previewTask(ws, revised));
  const text = `A commit hook edited files, which made revision ${review.revision} of the review`;
  return failure("stale_isolated", text, {
    evidence: [...abridge(paths), ...lost ? [`The preview was undone: ${lost.message}`] : []],
    hint: `Nothing was delivered. See ${command("diff", worktree)}, then finish again.`,
    details: { paths, review: { id: review.id, revision: review.revision } },
  });
}
