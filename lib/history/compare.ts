import { knownBranch, knownBranches } from "../store/known_state.ts";
import { headMatches } from "./glance.ts";
import type { Ledger } from "./ledger.ts";
import type { Evidence } from "./replay.ts";
import type { Report } from "./spool.ts";

/**
 * Records whatever still differs between git and the known state once the reports are in. It
 * leaves alone what `late` reports will explain.
 */
export function compareWithGit(ledger: Ledger, git: Evidence, late: readonly Report[]): void {
  const now = Date.now();
  const busy = new Set<string | null>(late.map(({ ref }) => ref));
  const settled = (name: string) => !busy.has(`refs/heads/${name}`);
  git.reflogs.applyRemaining();
  const known = knownBranches(ledger.ws);
  for (const { name, oid, upstream, upstreamOid } of git.branches.values()) {
    if (!settled(name)) continue;
    let branch = known.get(name);
    if (branch?.oid !== oid) {
      git.reflogs.advance(name, oid, now);
      branch = knownBranch(ledger.ws, name)!;
    }
    const time = branch.upstream === upstream ? now : Math.min(git.configuredAt, now);
    if (!busy.has(upstream)) ledger.setUpstream(branch, upstream, upstreamOid, time);
  }
  if (!late.some(({ type }) => type === "checkout")) compareHeads(ledger, now);
  for (const name of known.keys()) {
    if (!git.branches.has(name) && settled(name)) ledger.delete(name, now);
  }
}

/** Records the checkouts that no hook reported. The known branches must be up to date. */
export function compareHeads(ledger: Ledger, now: number): void {
  const tipOf = (branch?: string | null) =>
    branch ? knownBranch(ledger.ws, branch)?.oid : undefined;
  for (const head of ledger.present) {
    const { checkout, branch } = head;
    if (headMatches(head, ledger.heads.get(checkout)?.branch)) continue;
    const found = { checkout, branch, oid: head.oid ?? tipOf(branch) ?? null, reported: false };
    // A new worktree of wt's is on record as the command that made it.
    if (!ledger.heads.has(checkout) && ledger.isMadeByWt(checkout)) {
      ledger.putHead({ ...found, branch: (ledger.worktreeAt(checkout) ?? head).branch });
    }
    const known = ledger.heads.get(checkout);
    if (known?.branch === branch) continue;
    ledger.checkOut(found, tipOf(known?.branch) ?? known?.oid ?? null, now);
  }
  for (const checkout of ledger.heads.keys()) {
    if (!ledger.present.some((head) => head.checkout === checkout)) ledger.dropHead(checkout);
  }
}
