import { inform } from "../context.ts";
import { failure, refusal } from "../errors.ts";
import { setUpstream } from "../git/config.ts";
import { changeRefs, resolveCommit, shortOid } from "../git/refs.ts";
import { withLock } from "../journal/locks.ts";
import { selectEvents } from "../store/events.ts";
import { knownBranch } from "../store/known_state.ts";
import { formatSpan, shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { splitRemoteBranch } from "../worktrees/base.ts";
import { updateHistory } from "./history/catch_up.ts";
import { createForBranch } from "./open_branch.ts";
import type { Provisioned } from "./provision.ts";

/** Brings back a deleted branch at its last known commit, and makes a worktree for it. */
export async function restoreDeletedBranch(
  ws: Workspace,
  branch: string,
  { setup }: { setup?: boolean } = {},
): Promise<Provisioned> {
  await updateHistory(ws);
  const ref = `refs/heads/${branch}`;
  const [deletion] = selectEvents(ws, { branch, kinds: ["branch-deleted"], limit: 1 });
  if (knownBranch(ws, branch)) {
    throw refusal("branch_exists", `The branch ${branch} exists`, {
      hint: `Work on it with \`wt open ${shellQuote(branch)}\`.`,
    });
  }
  if (!deletion) {
    throw failure("not_found", `The history has no deleted branch named "${branch}"`, {
      hint: "`wt log --kind branch-deleted` lists them.",
    });
  }
  const commit = await resolveCommit(ws.git, deletion.oldOid!);
  if (!commit) {
    throw failure("commit_gone", `Git has pruned the last commit of ${branch}`, {
      evidence: [`It was ${deletion.oldOid}.`],
      hint: "If another clone has that commit, fetch it, then run the command again.",
    });
  }
  await withLock(ws, "repository", async (ws) => {
    await changeRefs(ws.git, [{ ref, from: null, to: commit }], "branch: Restored by wt");
    const { upstream } = deletion.detail;
    const tracked = typeof upstream === "string" && splitRemoteBranch(ws, upstream);
    if (tracked) await setUpstream(ws.git, branch, tracked);
  });
  const age = formatSpan(Date.now() - deletion.time);
  inform(ws.context, `Restored ${branch} at ${shortOid(commit)}, deleted ${age} ago`);
  return await createForBranch(ws, { branch, commit }, { setup, operation: "restore" });
}
