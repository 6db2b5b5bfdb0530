import { join } from "node:path";
import { branchOf, readEras, type RefSnapshot, snapshotRefs } from "../git/branch_states.ts";
import type { Head } from "../git/heads.ts";
import {
  getCursor,
  type KnownBranch,
  knownBranch,
  knownBranches,
  knownHeads,
  putCursor,
} from "../store/known_state.ts";
import { sleep } from "../system/concurrency.ts";
import { exists, lstat } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { compareHeads, compareWithGit } from "./compare.ts";
import { headMatches, looksChanged, upstreamSettings, visibleHeads } from "./glance.ts";
import { Ledger } from "./ledger.ts";
import { Reflogs } from "./reflogs.ts";
import { arePlain, Replay } from "./replay.ts";
import { type Offsets, readSpool, type Report, rotateSpool, spoolSizes } from "./spool.ts";

// One process at a time may run these. Each writes events, state and offsets in one transaction.

const ATTEMPTS = 4;

/** Takes in the spool without asking git. Returns false, having done nothing, if git is needed. */
export async function takeInPlainReports(ws: Workspace, heads: readonly Head[]): Promise<boolean> {
  const cursor = getCursor(ws);
  if (cursor?.upstreamSettings !== upstreamSettings(ws)) return false;
  const sizes = spoolSizes(ws);
  const { reports, offsets } = readSpool(ws, cursor.offsets, sizes);
  if (!arePlain(ws, reports)) return false;

  const expected = new Map([...knownHeads(ws)].map(([checkout, head]) => [checkout, head.branch]));
  for (const report of reports) {
    if (report.type === "checkout") expected.set(report.checkout, branchOf(report.ref) ?? null);
  }
  const surprises = heads.filter((head) => !headMatches(head, expected.get(head.checkout)));
  // A new checkout of a known branch is plain. Any other difference could be a rename.
  const isNew = ({ checkout, branch }: Head) =>
    !expected.has(checkout) && branch &&
    (knownBranch(ws, branch) || reports.some(({ ref }) => branchOf(ref) === branch));
  if (!surprises.every(isNew)) return false;

  ws.store.transaction(() => {
    const ledger = new Ledger(ws, heads);
    new Replay(ledger, reports).run();
    compareHeads(ledger, Date.now());
    putCursor(ws, { ...cursor, offsets });
  });
  await rotateSpool(ws, sizes);
  return true;
}

/**
 * Takes in the spool, and records whatever else differs between git and the known state. Returns
 * the heads that it saw.
 */
export async function reconcile(ws: Workspace): Promise<Head[]> {
  const cursor = getCursor(ws);
  for (let attempt = 1;; attempt++) {
    const sizes = spoolSizes(ws);
    // In the middle of a rename, git has the branch under neither name.
    const renaming = exists(join(ws.repository.commonDir, "logs/refs/.tmp-renamed-log"));
    const [refs, heads] = await Promise.all([
      snapshotRefs(ws.git, ["refs/heads", "refs/remotes"]),
      visibleHeads(ws),
    ]);
    if (!cursor) {
      beginHistory(ws, refs, heads, sizes);
      return heads;
    }

    const { reports, offsets } = readSpool(ws, cursor.offsets, sizes);
    const known = knownBranches(ws);
    // Looking takes no write lock unless there is something to write.
    if (!looksChanged(ws, heads) && areEqual(known, refs.branches)) return heads;
    const logs = await readEras(ws.git, changedBranches(ws, known, refs, heads, reports));
    // Git may be at work. What it reported while we looked is left for the next command.
    const late = readSpool(ws, offsets, spoolSizes(ws)).reports;
    if (attempt < ATTEMPTS && (renaming || late.some(({ newOid }) => !newOid))) {
      await sleep(10 * attempt);
      continue;
    }
    ws.store.transaction(() => {
      const ledger = new Ledger(ws, heads);
      const vanished = (name: string) => known.has(name) && !refs.branches.has(name);
      const reflogs = new Reflogs(ledger, logs, cursor.since, vanished);
      const configuredAt = lstat(join(ws.repository.commonDir, "config"))?.mtime?.getTime() ?? 0;
      const evidence = { ...refs, reflogs, configuredAt };
      new Replay(ledger, reports, evidence).run();
      compareWithGit(ledger, evidence, late);
      const settings = late.length > 0 ? cursor.upstreamSettings : upstreamSettings(ws);
      const branchCount = refs.branches.size;
      putCursor(ws, { ...cursor, offsets, upstreamSettings: settings, branchCount });
    });
    await rotateSpool(ws, sizes);
    return heads;
  }
}

function areEqual(known: Map<string, KnownBranch>, branches: RefSnapshot["branches"]): boolean {
  const fields = ["oid", "upstream", "upstreamOid"] as const;
  return known.size === branches.size &&
    branches.values().every((now) =>
      fields.every((key) => known.get(now.name)?.[key] === now[key])
    );
}

/** The first look at a repository records its state, and no events. */
function beginHistory(ws: Workspace, refs: RefSnapshot, heads: Head[], offsets: Offsets): void {
  ws.store.transaction(() => {
    const ledger = new Ledger(ws, heads);
    for (const branch of refs.branches.values()) ledger.putBranch({ ...branch, worktreeId: null });
    for (const { checkout, branch, oid } of heads) {
      ledger.putHead({ checkout, branch, oid, reported: true });
    }
    const branchCount = refs.branches.size;
    putCursor(ws, {
      since: Date.now(),
      offsets,
      upstreamSettings: upstreamSettings(ws),
      branchCount,
    });
  });
}

/** The branches whose reflogs may explain something. */
function changedBranches(
  ws: Workspace,
  known: Map<string, KnownBranch>,
  { branches }: RefSnapshot,
  heads: readonly Head[],
  reports: readonly Report[],
): string[] {
  const before = knownHeads(ws);
  const touched = new Set([
    ...reports.map(({ ref }) => branchOf(ref)),
    ...heads.filter((head) => !headMatches(head, before.get(head.checkout)?.branch))
      .map(({ branch }) => branch),
  ]);
  return [...branches.values()]
    .filter(({ name, oid }) => known.get(name)?.oid !== oid || touched.has(name))
    .map(({ name }) => name);
}
