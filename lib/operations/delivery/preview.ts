import { warn } from "../../context.ts";
import { admit, destinationOf } from "../../delivery/admission.ts";
import { alterCheckout, withPrimary } from "../../delivery/alteration.ts";
import type { Arrival } from "../../delivery/arrival.ts";
import { scratchWorkspace, settledHead } from "../../delivery/checkout.ts";
import { refuse } from "../../delivery/codes.ts";
import { warnOf } from "../../delivery/concerns.ts";
import { landOn, readSettledDelta } from "../../delivery/delta.ts";
import { prepareSteps } from "../../delivery/file_plan.ts";
import { stateAfter } from "../../delivery/machine.ts";
import { copiesPath, readReceipt, readRecord, type Review } from "../../delivery/records.ts";
import { anchor, type ReviewPin, reviewToDeliver } from "../../delivery/review.ts";
import { previewSite, undoBlocker, withdrawPreview } from "../../delivery/undo.ts";
import { isGitlink } from "../../git/entries.ts";
import { packObjects } from "../../git/scratch_objects.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { refreshWorktree } from "../../store/ownership.ts";
import type { DeliveryState, Worktree } from "../../store/worktrees.ts";
import { abridge } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { adviseInstall } from "./install_advice.ts";
import { withTask } from "./task.ts";

export interface Previewed {
  name: string;
  state: DeliveryState;
  /** The checkout that holds the preview. */
  primary: string;
  review: Review;
}

/** Writes the task's delta into the primary as uncommitted changes, around the user's own. */
export function previewTask(
  ws: Workspace,
  target: Worktree,
  options: { review?: ReviewPin } = {},
): Promise<Previewed> {
  return withTask(ws, target, (ws, worktree) =>
    withPrimary(ws, async (ws) => {
      const destination = destinationOf(ws, worktree);
      const { root, gitDir, receipt } = destination;
      const state = receipt ? worktree.delivery : stateAfter(worktree, "ready", "preview");
      const content = await readSettledDelta(ws, worktree);
      const review = await reviewToDeliver(ws, worktree, content, options.review);
      const result = { name: worktree.name, state, primary: root, review };
      if (receipt) {
        const blocker = await undoBlocker(ws, receipt);
        if (blocker) throw refuse(blocker);
        return result;
      }
      await alterCheckout(ws, worktree, destination, async (copies) => {
        using scratch = scratchWorkspace(ws);
        const landing = await landOn(ws, worktree, content, await settledHead(ws, destination));
        const arrival = await admit(scratch, scratch, worktree, destination, landing);
        const { commit: head, branch } = landing.head;
        const [steps] = await Promise.all([
          prepareSteps(scratch.git.at(root), arrival.files, copiesPath(ws, copies)),
          packObjects(scratch.git, localBlobs(arrival), copiesPath(ws, copies, "objects")),
          anchor(ws, worktree, { review, preview: { tree: landing.tree, base: head } }),
        ]);
        warnOfUnwritten(ws, arrival);
        return {
          steps,
          index: [],
          outcome: {
            operation: "preview",
            facts: { detail: { review: review.id, revision: review.revision } },
            worktree: { delivery: state },
            record: { ...readRecord(ws, worktree), review },
            receipt: {
              worktree: { ...worktree, delivery: state },
              review,
              gitDir,
              head,
              branch,
              paths: arrival.paths,
              steps,
              copies,
            },
          },
        };
      });
      warnOf(ws, content.surprises);
      adviseInstall(ws, root, review.files);
      return result;
    }));
}

/** The user's uncommitted content, alone and merged, which a later undo may have to merge with. */
function localBlobs({ paths }: Arrival): string[] {
  return paths.flatMap(({ from, to, before, after }) =>
    [before, after].flatMap((entry) =>
      entry && entry !== from && entry !== to ? entry.slice(7) : []
    )
  );
}

export function warnOfUnwritten({ context }: Workspace, { hidden, paths }: Arrival): void {
  const list = (paths: string[]) => abridge(paths).join(", ");
  if (hidden.length > 0) warn(context, `Outside the sparse checkout: ${list(hidden)}`);
  const submodules = paths.filter(({ to }) => isGitlink(to)).map(({ path }) => path);
  if (submodules.length === 0) return;
  warn(context, `Not checked out; after finish run \`git submodule update\`: ${list(submodules)}`);
}

/** Takes a task's preview out of the primary, and keeps the user's work from before and since. */
export function undoPreview(
  ws: Workspace,
  target: Worktree,
): Promise<{ name: string; state: DeliveryState }> {
  return withLock(ws, worktreeLock(target), async (ws) => {
    const worktree = refreshWorktree(ws, target);
    const receipt = readReceipt(ws);
    const holder = receipt?.worktree;
    if (!receipt || holder?.id !== worktree.id) {
      throw refuse({
        code: "no_preview",
        message: `The primary holds no preview of ${worktree.name}`,
        hint: holder ? `It holds one of ${holder.name}.` : "There is nothing to undo.",
      });
    }
    const { name, delivery: state } = await withdrawPreview(ws, worktree);
    adviseInstall(ws, previewSite(ws, receipt).root, receipt.steps);
    return { name, state };
  });
}
