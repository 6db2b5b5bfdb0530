import { admit, checkAdmission } from "../../delivery/admission.ts";
import { alterCheckout, withPrimary } from "../../delivery/alteration.ts";
import { scratchWorkspace, settledHead } from "../../delivery/checkout.ts";
import { refuse, staleIsolated, staleLocal } from "../../delivery/codes.ts";
import { warnOf } from "../../delivery/concerns.ts";
import { readDelta } from "../../delivery/delta.ts";
import { prepareSteps } from "../../delivery/file_plan.ts";
import { stateAfter } from "../../delivery/machine.ts";
import { copiesPath, type Delivery, readRecord } from "../../delivery/records.ts";
import { anchor } from "../../delivery/review.ts";
import { anchorStaged, notingDetachment } from "../../delivery/undo.ts";
import { refusal } from "../../errors.ts";
import { listCommits } from "../../git/commits.ts";
import { createCommit, readCommitSettings } from "../../git/committing.ts";
import { resolveCommit } from "../../git/refs.ts";
import { refreshWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { startEarly } from "../../system/concurrency.ts";
import { nonEmptyLines } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { type Cleanup, cleanUpDelivered } from "./cleanup.ts";
import {
  type FinishOptions,
  type FinishPlan,
  type Prepared,
  prepareFinish,
} from "./finish_plan.ts";
import { adviseInstall } from "./install_advice.ts";
import { warnOfUnwritten } from "./preview.ts";
import { retentionFrom } from "./retention.ts";
import { withTask } from "./task.ts";

export interface DeliverOptions extends FinishOptions {
  /**
   * The plan that the user agreed to, or true to accept whatever it is. Without it, a plan with
   * concerns is refused.
   */
  confirmed?: FinishPlan | true;
}

export interface Finished extends Delivery {
  name: string;
  state: "delivered";
  primary: string;
  cleanup: Cleanup;
}

/** Makes one commit of the task's delta on the primary's branch, then retires the worktree. */
export function finishTask(
  ws: Workspace,
  target: Worktree,
  options: DeliverOptions = {},
): Promise<Finished> {
  return withTask(ws, target, async (ws, worktree) => {
    const { primary, delivery } = await withPrimary(
      ws,
      (ws) => notingDetachment(ws, worktree, () => deliver(ws, worktree, options)),
    );
    const cleanup: Cleanup = options.retain === undefined
      ? await cleanUpDelivered(ws, worktree)
      : { status: "retained", ...readRecord(ws, worktree).retention! };
    return { name: worktree.name, state: "delivered", primary, ...delivery, cleanup };
  });
}

async function deliver(ws: Workspace, before: Worktree, options: DeliverOptions) {
  const prepared = await prepareFinish(ws, before, options);
  const { plan, destination, content, landing } = prepared;
  const { root, receipt } = destination;
  requireConfirmed(ws, before, plan, options.confirmed);
  const commit = plan.alreadyThere ? null : await makeCommit(ws, before, prepared);
  const made = startEarly(commit ? listCommits(ws.git, [commit], 1) : Promise.resolve([]));
  const worktree = refreshWorktree(ws, before);
  const { branch, head, message } = plan;
  const review = { ...plan.review, message };
  const delivery = { commit, branch, review, deliveredAt: new Date().toISOString() };
  const deliveries = [...readRecord(ws, worktree).deliveries, delivery];

  await alterCheckout(ws, worktree, destination, async (copies) => {
    using scratch = scratchWorkspace(ws, receipt);
    const now = await settledHead(ws, destination);
    if (now.commit !== head || now.branch !== branch) {
      throw refuse(staleLocal("The primary's HEAD"));
    }
    const arrival = await admit(ws, scratch, worktree, destination, landing);
    const [steps, [delivered]] = await Promise.all([
      prepareSteps(scratch.git.at(root), arrival.files, copiesPath(ws, copies)),
      made,
      anchor(ws, worktree, { [`delivered-${deliveries.length}`]: content }),
      anchorStaged(ws, worktree, arrival.index, landing.changes),
    ]);
    warnOfUnwritten(ws, arrival);
    const reason = `commit (wt finish): ${nonEmptyLines(message)[0]}`;
    const events = receipt ? ["finish"] as const : ["ready", "finish"] as const;
    return {
      steps,
      index: arrival.index,
      move: commit ? { ref: `refs/heads/${branch}`, from: head, to: commit, reason } : undefined,
      outcome: {
        operation: "finish",
        facts: { oldOid: head, newOid: commit, detail: { target: branch, review: review.id } },
        worktree: { delivery: stateAfter(worktree, ...events) },
        record: { deliveries, retention: retentionFrom(options.retain) },
        receipt: null,
        delivered,
      },
      spent: { refs: ["review", "preview", "staged", "hooked"], copies: receipt?.copies },
    };
  });
  adviseInstall(ws, root, landing.changes);
  return { primary: root, delivery };
}

function requireConfirmed(
  ws: Workspace,
  worktree: Worktree,
  plan: FinishPlan,
  confirmed: DeliverOptions["confirmed"],
): void {
  if (confirmed === true) return warnOf(ws, plan.concerns);
  if (confirmed && (confirmed.head !== plan.head || confirmed.branch !== plan.branch)) {
    throw refuse(staleLocal("The primary's HEAD"));
  }
  const reviewed = ({ review, message }: FinishPlan) => [review.base, review.tree, message].join();
  if (confirmed && reviewed(confirmed) !== reviewed(plan)) {
    const hint = "Run the command again, to see it as it is now.";
    throw refuse({ ...staleIsolated(worktree, confirmed.review), hint });
  }
  const seen = confirmed?.concerns.map(({ message }) => message) ?? [];
  const unseen = plan.concerns.map(({ message }) => message).filter((text) => !seen.includes(text));
  if (unseen.length === 0) return;
  throw refusal("confirmation_required", "This delivery needs confirmation", {
    evidence: unseen,
    hint: "Look at the plan again, and confirm it.",
  });
}

async function makeCommit(ws: Workspace, worktree: Worktree, prepared: Prepared): Promise<string> {
  const { plan, destination, content, landing } = prepared;
  const git = ws.git.at(destination.root);
  const settings = await readCommitSettings(git, worktree.path);
  const wanted = { tree: landing.tree, parent: plan.head, message: plan.message };
  // Nobody should wait for hooks, or type a passphrase, only to be told of an overlap.
  if (settings.hasHooks || settings.signs) await checkAdmission(ws, worktree, destination, landing);
  if (!settings.hasHooks) return await createCommit(git, settings, wanted);

  // Hooks that edit at every run, such as one that stamps the time, would never settle.
  const { hooked } = readRecord(ws, worktree);
  const same = (["tree", "parent", "message"] as const).every((key) =>
    hooked?.[key] === wanted[key]
  );
  if (same && await resolveCommit(git, hooked!.commit)) return hooked!.commit;

  const run = await (await import("./commit_hooks.ts")).runCommitHooks(
    ws,
    worktree,
    settings,
    wanted,
  );
  if ((await readDelta(ws, worktree)).tree !== content.tree) {
    throw refuse(staleIsolated(worktree, plan.review));
  }
  if (run.tree === wanted.tree) return run.commit!;
  throw await (await import("./hook_edits.ts")).reviseForHookEdits(ws, worktree, prepared, run);
}
