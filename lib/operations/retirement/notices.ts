import { warn } from "../../context.ts";
import { readRefs, type Ref, shortRef } from "../../git/refs.ts";
import { type Cleanup, listCleanups, trashPath } from "../../retirement/layout.ts";
import { upstreamOfBase } from "../../retirement/upstream.ts";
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
  const wanted = [...new Set(rows.flatMap((row) => baseUpstream(ws, row) ?? []))];
  const upstreams = wanted.length > 0 ? await readRefs(ws.git, wanted) : undefined;
  await mapConcurrently(rows, async (row) => {
    const { listed } = row;
    const target = await landedIn(ws, row, upstreams?.get(baseUpstream(ws, row) ?? ""), fresh);
    listed.landed = target !== undefined;
    if (listed.landed) {
      listed.notices.push({
        code: "landed",
        label: "landed",
        message: `Its commits have landed in ${target}.`,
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

/** Only tasks with commits of their own can have landed. */
function baseUpstream(ws: Workspace, { located: { worktree }, listed: { head } }: Row) {
  const moved = worktree && head && head !== worktree.baseOid;
  return moved ? upstreamOfBase(ws, worktree.baseRef) : undefined;
}

/** The name of the branch that holds the task's commits: its base, or that base's upstream. */
async function landedIn(
  ws: Workspace,
  { located: { worktree, branch }, listed }: Row,
  upstream: Ref | undefined,
  fresh: LandedVerdict[],
): Promise<string | undefined> {
  const { head: tip, base, baseTip, ahead, behind } = listed;
  if (!worktree || !tip || !baseTip || tip === worktree.baseOid) return;
  const targets = new Map<string, string>();
  // A base that has nothing that the task lacks cannot hold a squash or a rebase of it.
  if (!ahead || behind !== 0) targets.set(baseTip, base!);
  if (upstream && upstream.oid !== baseTip) targets.set(upstream.oid, shortRef(upstream.name));
  if (targets.size === 0) return;
  const all = [...targets.keys()].join(" ");
  const known = getVerdict(ws.store, worktree.id);
  if (known?.tip === tip && (known.landed ? targets.has(known.target) : known.target === all)) {
    return known.landed ? targets.get(known.target) : undefined;
  }
  const { landingOf } = await import("../../retirement/landed.ts");
  for (const [target, name] of targets) {
    // A proof that fails is no proof. It must not hide the list, and is tried again next time.
    const landing = await landingOf(ws, worktree, { tip, branch }, target).catch(() => undefined);
    if (!landing) return;
    if (landing !== "landed") continue;
    fresh.push({ worktreeId: worktree.id, tip, target, landed: true });
    return name;
  }
  fresh.push({ worktreeId: worktree.id, tip, target: all, landed: false });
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
