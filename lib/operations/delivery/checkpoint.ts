import { settledHead, siteAt } from "../../delivery/checkout.ts";
import { warnOf } from "../../delivery/concerns.ts";
import { readSettledDelta } from "../../delivery/delta.ts";
import { stateAfter } from "../../delivery/machine.ts";
import { recordOutcome } from "../../delivery/outcome.ts";
import { readRecord } from "../../delivery/records.ts";
import { requireText } from "../../delivery/review.ts";
import { withdrawPreview } from "../../delivery/undo.ts";
import { createCommit, readCommitSettings, stageTree } from "../../git/committing.ts";
import { changeRefs } from "../../git/refs.ts";
import { gitIn } from "../../store/ownership.ts";
import type { DeliveryState, Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { withTask } from "./task.ts";

export interface Checkpointed {
  name: string;
  state: DeliveryState;
  /** `null` when there was nothing to commit. */
  commit: string | null;
  previewUndone: boolean;
}

/** Commits all of a task's work on its own branch, after undoing an active preview. */
export function checkpointTask(
  ws: Workspace,
  target: Worktree,
  options: { message?: string } = {},
): Promise<Checkpointed> {
  return withTask(ws, target, async (ws, before) => {
    requireText("message", options.message);
    const state = stateAfter(before, "checkpoint");
    const git = gitIn(ws, before);
    const head = await settledHead(ws, siteAt(ws, before.path));
    const [{ tree, surprises }, settings] = await Promise.all([
      readSettledDelta(ws, before),
      readCommitSettings(git),
    ]);
    warnOf(ws, surprises);
    const reviewed = before.delivery === "working" ? undefined : readRecord(ws, before).review;
    const message = options.message ?? reviewed?.message ?? "Checkpoint";
    const commit = tree === head.tree
      ? null
      : await createCommit(git, settings, { tree, parent: head.commit, message });
    const worktree = await withdrawPreview(ws, before);
    if (commit) {
      // In this order a crash between the two leaves the work staged, so no journal is needed.
      await stageTree(git, tree);
      const move = { ref: "HEAD", from: head.commit, to: commit };
      await changeRefs(git, [move], "commit (wt checkpoint)");
    }
    if (commit || worktree.delivery !== state) {
      recordOutcome(ws, worktree, {
        operation: "checkpoint",
        facts: { oldOid: head.commit, newOid: commit },
        worktree: { delivery: state },
      });
    }
    return { name: worktree.name, state, commit, previewUndone: worktree !== before };
  });
}
