import { alterationsAmong } from "../../delivery/alteration.ts";
import { scratchWorkspace } from "../../delivery/checkout.ts";
import * as codes from "../../delivery/codes.ts";
import { readDelta, type TaskContent } from "../../delivery/delta.ts";
import { command } from "../../delivery/machine.ts";
import { readReceipt, readRecord, type Receipt, type Review } from "../../delivery/records.ts";
import { covers } from "../../delivery/review.ts";
import { undoBlocker } from "../../delivery/undo.ts";
import { diffTrees } from "../../git/entries.ts";
import { readHead } from "../../git/head.ts";
import { abandonedIntents } from "../../journal/intents.ts";
import type { DeliveryState, Worktree } from "../../store/worktrees.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import { plural } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Row } from "../area.ts";
import type { ListOptions } from "../list.ts";
import { noteConflicts } from "./conflicts.ts";
import { note, orUnreadable, type Survey } from "./notes.ts";

export async function annotateDelivery(real: Workspace, rows: Row[], options: ListOptions) {
  using ws = scratchWorkspace(real);
  const contents = new Map<string, Promise<TaskContent>>();
  const survey: Survey = {
    ws,
    primary: ws.repository.primary ? await readHead(ws.git) : undefined,
    contentOf(worktree) {
      if (!contents.has(worktree.id)) contents.set(worktree.id, readDelta(ws, worktree));
      return contents.get(worktree.id)!;
    },
  };
  const receipt = readReceipt(ws);
  const stuck = alterationsAmong(abandonedIntents(ws)).map(({ worktreeId }) => worktreeId);
  await mapConcurrently(rows, (row) =>
    orUnreadable(ws, row, async () => {
      const { worktree, kind } = row.located;
      const own = receipt?.worktree.id === worktree?.id ? receipt : undefined;
      if (receipt && !own && (kind === "primary" || worktree?.delivery === "ready")) {
        note(row, codes.primaryBusy(receipt.worktree), kind === "primary" ? "preview" : undefined);
      }
      if (!worktree) return;
      if (stuck.includes(worktree.id)) note(row, codes.recoveryRequired(worktree), "recover");
      if (own) await notePreview(survey, row, worktree, own);
      const { review, deliveries, retention } = readRecord(ws, worktree);
      const { commit, branch, deliveredAt } = deliveries.at(-1) ?? {};
      if (branch) row.listed.delivered = { commit: commit!, branch, deliveredAt: deliveredAt! };
      if (worktree.lifecycle !== "active" || worktree.delivery === "working") return;
      if (worktree.delivery !== "delivered") {
        return review && await noteReview(survey, row, worktree, review);
      }
      if (retention) {
        row.listed.retention = retention;
        note(row, codes.retained(worktree, retention.until), "retained");
      } else {
        note(row, codes.cleanupPending(worktree), "cleanup");
        if (options.detailed) await noteCleanupBlockers(real, row, worktree);
      }
      await countUndelivered(survey, row, worktree, deliveries.at(-1)?.review);
    }));
  if (options.conflicts) await noteConflicts(survey, rows);
}

async function noteCleanupBlockers(ws: Workspace, row: Row, worktree: Worktree) {
  const { findCleanupBlockers } = await import("./cleanup.ts");
  for (const blocker of await findCleanupBlockers(ws, worktree)) note(row, blocker);
}

/** To git, delivered files are still uncommitted changes. */
async function countUndelivered(
  survey: Survey,
  { listed }: Row,
  worktree: Worktree,
  review?: Review,
) {
  if (!review || !listed.changes) return;
  const { tree, nestedRepositories } = await survey.contentOf(worktree);
  const later = await diffTrees(survey.ws.git, review.tree, tree);
  listed.changes = Math.min(listed.changes, later.length + nestedRepositories.length);
  listed.dirty = listed.changes > 0;
}

async function notePreview(survey: Survey, row: Row, worktree: Worktree, receipt: Receipt) {
  const blocker = await undoBlocker(survey.ws, receipt);
  const switched = receipt.branch !== null && receipt.branch !== survey.primary?.branch;
  if (blocker && blocker.code !== "preview_detached") return note(row, blocker);
  if (!blocker && !switched && worktree.delivery !== "detached") return;
  const why = switched ? `the primary has left ${receipt.branch}` : "the primary has changed";
  note(row, blocker ?? codes.previewDetached(worktree, why), "recover");
  show(row, "detached");
}

async function noteReview(survey: Survey, row: Row, worktree: Worktree, review: Review) {
  row.listed.review = review;
  if (row.listed.state === "missing") return;
  if (!await covers(survey.ws, review, await survey.contentOf(worktree))) {
    note(row, codes.staleIsolated(worktree, review), "stale review");
    if (worktree.delivery === "ready") show(row, "working");
    return;
  }
  const { id, revision, files, validation, summary } = review;
  const facts = `${plural(files.length, "file")}, validation ${validation}`;
  const message = `${id} revision ${revision} (${facts}): ${summary}`;
  row.listed.notices.push({ code: "review", message });
  if (worktree.delivery === "ready" && review.primaryHead !== (survey.primary?.commit ?? null)) {
    const hint = `Run ${command("preview", worktree)}, which checks it against the new HEAD.`;
    note(row, { code: "stale_local", message: "The primary has moved since the review", hint });
  }
}

/** The files are the truth. The stored state follows at the next command that acts on it. */
function show({ listed }: Row, state: DeliveryState): void {
  if (listed.state === listed.delivery) listed.state = state;
  listed.delivery = state;
}
