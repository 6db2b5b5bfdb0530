import { step } from "../context.ts";
import { describeError, failure } from "../errors.ts";
import { removeBranchSettings } from "../git/config.ts";
import { changeRefs, resolveCommit } from "../git/refs.ts";
import { pushDeletion, pushUrls, readRemoteBranch } from "../git/remote_branches.ts";
import { withLock } from "../journal/locks.ts";
import { recordOperation } from "../store/events.ts";
import type { Retirement } from "../store/retirements.ts";
import type { Workspace } from "../workspace.ts";
import { type BranchReview, localObstacle, type RemoteBranchReview } from "./branch_review.ts";
import { anchorRef } from "./layout.ts";

/** `kept` was not safe to delete. `failed` was, and a retry may succeed. */
export interface BranchOutcome {
  /** With its remote, for a remote branch. */
  name: string;
  outcome: "deleted" | "absent" | "kept" | "failed";
  reason: string;
}

export function deleteLocalBranch(
  ws: Workspace,
  retirement: Retirement,
  review: BranchReview,
): Promise<BranchOutcome> {
  const { branch } = review;
  const ref = `refs/heads/${branch}`;
  return attempt(ws, retirement, branch, review, (oid) =>
    withLock(ws, "repository", async (ws) => {
      const [obstacle, now] = await Promise.all([
        localObstacle(ws, branch),
        resolveCommit(ws.git, ref),
      ]);
      if (obstacle) throw failure("branch_in_use", obstacle);
      if (now && now !== oid) throw moved();
      if (now) await changeRefs(ws.git, [{ ref, from: oid, to: null }], "wt: delete branch");
      const keys = [...ws.repository.config.keys()];
      if (keys.some((key) => key.startsWith(`branch.${branch}.`))) {
        await removeBranchSettings(ws.git, branch);
      }
    }));
}

export function deleteRemoteBranch(
  ws: Workspace,
  retirement: Retirement,
  review: RemoteBranchReview,
): Promise<BranchOutcome> {
  const name = `${review.remote}/${review.branch}`;
  return attempt(ws, retirement, name, review, async (oid) => {
    try {
      await step(ws.context, `Deleting ${name}`, () => pushDeletion(ws.git, review, oid));
    } catch (error) {
      // Git says the same of a branch that has moved and of one that is already gone.
      const [url] = await pushUrls(ws.git, review.remote);
      const now = await readRemoteBranch(ws.git, url!, review.branch).catch(() => ({ oid }));
      if (now.oid) throw now.oid === oid ? error : moved();
    }
  });
}

function moved(): Error {
  return failure("branch_moved", "it has moved since the review");
}

/** Saves the reviewed commit, then deletes. A failure is an outcome, so that other steps go on. */
async function attempt(
  ws: Workspace,
  { id, head, worktree }: Retirement,
  name: string,
  { verdict, reason, oid }: BranchReview,
  remove: (oid: string) => Promise<void>,
): Promise<BranchOutcome> {
  if (verdict !== "deletable") return { name, outcome: verdict, reason };
  try {
    const ref = anchorRef(id, `tip-${oid}`);
    if (oid !== head && !await resolveCommit(ws.git, ref)) {
      await changeRefs(ws.git.withoutHooks(), [{ ref, from: null, to: oid! }], "wt: save tip");
    }
    await remove(oid!);
    recordOperation(ws, "delete-branch", worktree, { oldOid: oid, detail: { deleted: name } });
    return { name, outcome: "deleted", reason };
  } catch (error) {
    ws.context.signal.throwIfAborted();
    return { name, outcome: "failed", reason: describeError(error) };
  }
}
