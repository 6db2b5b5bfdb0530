import { existingObjects } from "../../git/objects.ts";
import { changeRefs, readRefs } from "../../git/refs.ts";
import { listIntents } from "../../journal/intents.ts";
import { anchorRef, ANCHORS, retirementPath } from "../../retirement/layout.ts";
import { rebuildRetirement, recordsOnDisk, writeRecord } from "../../retirement/records.ts";
import { describeDamage, findDamage } from "../../retirement/recovery_data.ts";
import { listRetirements, type Retirement } from "../../store/retirements.ts";
import { retiredWorktrees } from "../../store/worktrees.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import { abridge, shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Problem } from "../area.ts";
import { cleanupNotice, keptCleanups } from "./notices.ts";

export async function findRetirementProblems(ws: Workspace): Promise<Problem[]> {
  // An operation that is under way, or waits to be resumed, is in between states by design.
  const busy = new Set(listIntents(ws).map(({ worktreeId }) => worktreeId));
  const settled = ({ worktree }: Retirement) => !busy.has(worktree.id);
  const [known, onDisk] = [listRetirements(ws), recordsOnDisk(ws)];
  const idsOf = (records: Retirement[]) => new Set(records.map(({ id }) => id));
  const [inDatabase, inFolder] = [idsOf(known), idsOf(onDisk)];
  const refs = await readRefs(ws.git, [ANCHORS]);
  const strays = new Set([...refs.keys()].map((ref) => ref.split("/")[3]!))
    .difference(inDatabase).difference(inFolder);
  const ours = ({ worktree }: Retirement) => worktree.repositoryId === ws.repositoryId;
  return [
    ...onDisk.filter((record) => ours(record) && settled(record) && !inDatabase.has(record.id))
      .map((record): Problem => ({
        code: "retirement_unrecorded",
        subject: record.worktree.name,
        message: "The repository holds a retirement that the database lacks.",
        mend: (ws) => rebuildRetirement(ws, record),
      })),
    ...known.filter((record) => settled(record) && !inFolder.has(record.id))
      .map((record): Problem => ({
        code: "retirement_record_missing",
        subject: record.worktree.name,
        message: `The copy of its retirement in ${retirementPath(ws, record.id)} is missing.`,
        mend: (ws) => Promise.resolve(writeRecord(ws, record)),
      })),
    ...[...busy.size > 0 ? [] : strays].map((id): Problem => ({
      code: "recovery_ref_unowned",
      subject: anchorRef(id, "head"),
      message: "Recovery refs belong to no known retirement.",
      hint: `Keep the work with \`git branch <name> ${anchorRef(id, "head")}\`, then delete them.`,
    })),
    ...await findLostAnchors(ws, known.filter(settled), new Set(refs.keys())),
    ...await findLostData(ws, known.filter(settled)),
    ...keptCleanups(ws).map((cleanup): Problem => {
      const { code, message, hint } = cleanupNotice(cleanup);
      const { id, worktree } = cleanup.retirement;
      const mend = async (ws: Workspace) =>
        (await import("../../retirement/cleanup.ts")).cleanUp(ws, id);
      return { code, subject: worktree.name, message, hint, ...cleanup.kept!.busy && { mend } };
    }),
  ];
}

async function findLostAnchors(ws: Workspace, records: Retirement[], present: Set<string>) {
  const problems: Problem[] = [];
  for (const { anchors, worktree } of records) {
    const lost = Object.entries(anchors).filter(([ref]) => !present.has(ref));
    if (lost.length === 0) continue;
    const alive = await existingObjects(ws.git, lost.map(([, oid]) => oid));
    const changes = lost.filter(([, oid]) => alive.includes(oid))
      .map(([ref, to]) => ({ ref, from: null, to }));
    problems.push({
      code: "recovery_ref_missing",
      subject: worktree.name,
      message: `Refs that keep its commits are gone: ${lost.map(([ref]) => ref).join(", ")}`,
      ...changes.length > 0
        ? { mend: (ws) => changeRefs(ws.git.withoutHooks(), changes, "wt: doctor") }
        : { hint: forgetHint(worktree.name) },
    });
  }
  return problems;
}

/** Only the latest retirement of a worktree that is still retired is needed for a restore. */
async function findLostData(ws: Workspace, records: Retirement[]): Promise<Problem[]> {
  const latest = retiredWorktrees(ws)
    .flatMap(({ id }) => records.find(({ worktree }) => worktree.id === id) ?? []);
  const found = await mapConcurrently(latest, async (record): Promise<Problem[]> => {
    const lines = describeDamage(await findDamage(ws, record));
    const { name } = record.worktree;
    return lines.length === 0 ? [] : [{
      code: "recovery_damaged",
      subject: name,
      message: `${abridge(lines, 4).join(". ")}.`,
      hint: `\`wt restore ${shellQuote(name)} --skip-lost\` brings back the rest.`,
    }];
  });
  return found.flat();
}

function forgetHint(name: string): string {
  return `Fetch the commits from a clone, or run \`wt storage forget ${shellQuote(name)}\`.`;
}
