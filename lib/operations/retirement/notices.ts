import { warn } from "../../context.ts";
import { type Cleanup, listCleanups, trashPath } from "../../retirement/layout.ts";
import { getVerdict, type LandedVerdict, putVerdicts } from "../../store/landed_verdicts.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import { exists } from "../../system/files.ts";
import { abridge, shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Notice, Row } from "../area.ts";
import type { ListOptions } from "../list.ts";

export async function annotateRetirement(
  ws: Workspace,
  rows: Row[],
  { detailed }: ListOptions,
): Promise<void> {
  const fresh: LandedVerdict[] = [];
  await mapConcurrently(rows, async (row) => {
    const { listed } = row;
    listed.landed = await hasLanded(ws, row, fresh);
    if (listed.landed) {
      listed.notices.push({
        code: "landed",
        label: "landed",
        message: `Its commits have landed in ${listed.base}.`,
        hint: `Run \`wt retire ${shellQuote(listed.name)}\`.`,
      });
    }
    if (listed.pinned) {
      listed.notices.push({ code: "pinned", label: "pinned", message: "It cannot be removed." });
    }
  });
  putVerdicts(ws.store, fresh);

  for (const cleanup of keptCleanups(ws)) {
    const { id, name } = cleanup.retirement.worktree;
    const row = rows.find(({ listed }) => listed.id === id);
    if (row) row.listed.notices.push(cleanupNotice(cleanup));
    else if (!detailed) {
      const status = `wt status ${shellQuote(name)}`;
      warn(ws.context, `cleanup_pending: a removed folder was kept. See \`${status}\`.`);
    }
  }
}

async function hasLanded(ws: Workspace, { located, listed }: Row, fresh: LandedVerdict[]) {
  const { worktree, branch } = located;
  const { head: tip, baseTip: target, ahead, behind } = listed;
  if (!worktree || !tip || !target || tip === worktree.baseOid) return false;
  // The base has nothing that the task lacks, so cannot hold a squash or a rebase of it.
  if (ahead && behind === 0) return false;
  const known = getVerdict(ws.store, worktree.id);
  if (known?.tip === tip && known.target === target) return known.landed;
  const { landingOf } = await import("../../retirement/landed.ts");
  // A proof that fails is no proof. It must not hide the list, and is tried again next time.
  const landing = await landingOf(ws, worktree, { tip, branch }, target).catch(() => undefined);
  if (landing) fresh.push({ worktreeId: worktree.id, tip, target, landed: landing === "landed" });
  return landing === "landed";
}

/** The removed folders that were not deleted, because they hold something unaccounted for. */
export function keptCleanups(ws: Workspace): Cleanup[] {
  return listCleanups(ws).filter(({ kept, retirement }) => kept && exists(trashPath(retirement)));
}

export function cleanupNotice({ retirement, kept }: Cleanup): Required<Notice> {
  const trash = trashPath(retirement);
  const { reason, paths, busy } = kept!;
  return {
    code: "cleanup_pending",
    label: "cleanup pending",
    message: `Its removed folder is kept, as ${reason}: ${abridge(paths).join(", ")}`,
    hint: busy
      ? `Once that has ended, run \`wt doctor\`. The folder is ${trash}`
      : `Take what you need from ${trash}, then delete that folder.`,
  };
}
