import { branchOf, type RefSnapshot } from "../git/branch_states.ts";
import { branchesTracking, knownBranch } from "../store/known_state.ts";
import type { Workspace } from "../workspace.ts";
import type { Ledger } from "./ledger.ts";
import type { Reflogs, Rename } from "./reflogs.ts";
import type { CheckoutReport, RefReport, Report } from "./spool.ts";

/** What git says now. Without it, only plain reports can be replayed. */
export interface Evidence extends RefSnapshot {
  reflogs: Reflogs;
  /** When git's settings were last written. */
  configuredAt: number;
}

/** Whether the reports continue the known state with nothing that could be a rename or a gap. */
export function arePlain(ws: Workspace, reports: readonly Report[]): boolean {
  const tips = new Map<string, string | null>();
  const tipOf = (name: string) => tips.get(name) ?? knownBranch(ws, name)?.oid ?? null;
  return reports.every(({ type, ref, oldOid, newOid }) => {
    const name = branchOf(ref);
    if (type === "checkout") return !name || tipOf(name) !== null;
    if (!name) return newOid !== null || branchesTracking(ws, ref).length === 0;
    const tip = tipOf(name);
    tips.set(name, newOid);
    return newOid !== null && oldOid === tip;
  });
}

/** Turns the hooks' reports into events, in order. */
export class Replay {
  /** The reports of each ref that are still to come, the next one last. */
  readonly #ahead: Map<string, RefReport[]>;
  readonly #trackers: Map<string | null, { name: string }[]>;
  /** The last commit of each branch that these reports have deleted. */
  readonly #deleted = new Map<string, string>();

  constructor(
    private readonly ledger: Ledger,
    private readonly reports: readonly Report[],
    private readonly git?: Evidence,
  ) {
    const changes = reports.filter((report) => report.type === "ref");
    this.#ahead = Map.groupBy(changes.reverse(), ({ ref }) => ref);
    this.#trackers = Map.groupBy(git?.branches.values() ?? [], ({ upstream }) => upstream);
  }

  run(): void {
    for (const report of this.reports) {
      if (report.type === "checkout") {
        this.#checkout(report);
        continue;
      }
      this.#ahead.get(report.ref)!.pop();
      const name = branchOf(report.ref);
      if (name && report.newOid) this.#update(name, report.newOid, report);
      else if (name) this.#deletion(name, report);
      if (report.newOid || (!name && this.#tookEffect(report))) this.#upstream(report);
    }
  }

  #update(name: string, oid: string, { oldOid, time, ref }: RefReport): void {
    const { ledger, git } = this;
    // Git asks twice before it deletes a packed branch, and once for a name that `-M` overwrites.
    if (oldOid === oid && (this.#deleted.get(name) === oid || git?.reflogs.survivors.has(name))) {
      return;
    }
    // On reftable no report marks a rename, so it shows by what happens next.
    const tip = knownBranch(ledger.ws, name)?.oid;
    this.#applyRename(time, (rename) => {
      if (this.#willBeDeleted(`refs/heads/${rename.from}`)) return false;
      if (rename.to === name) return rename.laterOids.includes(oid) && !this.#willBeDeleted(ref);
      return rename.from === name && !oldOid && rename.oid === tip;
    });
    // A comparison with git may have got there before the hook.
    if (knownBranch(ledger.ws, name)?.oid === oid) return;
    if (oldOid) git?.reflogs.advance(name, oldOid, time);
    ledger.setTip(name, oid, time, git?.reflogs.findRename(({ from }) => from === name)?.current);
    this.#deleted.delete(name);
  }

  #deletion(name: string, report: RefReport): void {
    const { ledger, git } = this;
    const { oldOid, time } = report;
    const renamed = (rename: Rename) => rename.from === name && rename.oid === oldOid;
    if (this.#applyRename(time, renamed, time)) return;
    const tip = knownBranch(ledger.ws, name)?.oid;
    if (!tip || git?.reflogs.survivors.has(name)) return;
    // A packed branch is reported twice, and only the report with its commit can be a rename.
    const next = this.#ahead.get(report.ref)!.at(-1);
    if (!oldOid && next?.oldOid && !next.newOid) return;
    if (!this.#tookEffect(report)) return;
    if (oldOid) ledger.setTip(name, oldOid, time);
    const heir = oldOid && this.#heirAt(oldOid);
    if (heir) ledger.rename(name, heir, time);
    else ledger.delete(name, time);
    this.#deleted.set(name, oldOid ?? tip);
  }

  /** A deletion is reported early, and another hook may yet stop it. */
  #tookEffect({ ref }: RefReport): boolean {
    const next = this.#ahead.get(ref)!.findLast(({ oldOid, newOid }) =>
      newOid && oldOid !== newOid
    );
    if (next) return next.oldOid === null;
    const name = branchOf(ref);
    const refilled = this.git?.reflogs.findRename(({ to }) => to === name);
    return !this.git?.oids.has(ref) || refilled !== undefined;
  }

  /** A branch that turns up at this commit uncreated, and is since gone along with its reflog. */
  #heirAt(oid: string): string | undefined {
    for (const [ref, reports] of this.#ahead) {
      if (reports.at(-1)?.oldOid !== oid || this.git?.oids.has(ref)) continue;
      const name = branchOf(ref);
      if (!name || this.#deleted.has(name) || knownBranch(this.ledger.ws, name)) continue;
      if (!reports.at(-1)!.newOid && this.git?.reflogs.findRename(({ from }) => from === name)) {
        continue;
      }
      return name;
    }
  }

  #willBeDeleted(ref: string): boolean {
    return this.#ahead.get(ref)?.some(({ newOid }) => !newOid) ?? false;
  }

  #applyRename(notAfter: number, test: (rename: Rename) => boolean, time?: number): boolean {
    // The hook runs before git writes the reflog, perhaps in the second before.
    const latest = notAfter + (time === undefined ? 0 : 1000);
    const rename = this.git?.reflogs.findRename((rename) => rename.time <= latest && test(rename));
    if (rename) this.git!.reflogs.apply(rename, time);
    return rename !== undefined;
  }

  #upstream({ ref, oldOid, newOid, time }: RefReport): void {
    const { ledger, git } = this;
    // No hook reports a new upstream. It was there by now if the settings are older than this
    // report, or if the report has no old commit, as after `push -u`.
    if (newOid && git && (!oldOid || git.configuredAt <= time)) {
      for (const { name } of this.#trackers.get(ref) ?? []) {
        const earlier = git.reflogs.findRename(({ current }) => current === name)?.from;
        const branch = knownBranch(ledger.ws, earlier ?? name);
        if (branch && branch.upstream !== ref) {
          ledger.setUpstream(branch, ref, oldOid ?? newOid, time);
        }
      }
    }
    for (const branch of branchesTracking(ledger.ws, ref)) {
      ledger.setUpstream(branch, ref, newOid, time);
    }
  }

  #checkout({ checkout, ref, oldOid, newOid, time }: CheckoutReport): void {
    const { ledger } = this;
    const branch = branchOf(ref) ?? null;
    if (branch && !knownBranch(ledger.ws, branch)) {
      this.#applyRename(time, ({ to }) => to === branch);
    }
    const head = { checkout, branch, oid: newOid, reported: true };
    const known = ledger.heads.get(checkout);
    const same = known?.branch === branch && (branch !== null || known.oid === newOid);
    // A new worktree of wt's is on record as the command that made it.
    const quiet = oldOid ? same : (same && !known.reported) || ledger.isMadeByWt(checkout);
    if (quiet) ledger.putHead(head);
    else ledger.checkOut(head, oldOid, time);
  }
}
