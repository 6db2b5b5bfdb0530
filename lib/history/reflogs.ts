import type { Era, ReflogStep } from "../git/branch_states.ts";
import { knownBranch, noteRename } from "../store/known_state.ts";
import type { Ledger } from "./ledger.ts";

/** A rename that a reflog shows and the history lacks. */
export interface Rename extends ReflogStep {
  from: string;
  to: string;
  /** What the branch is called now. */
  current: string;
  /** The branch's commits while it was called `to`. */
  laterOids: string[];
}

/** Fills the gaps between the hooks' reports from the reflogs of the branches that changed. */
export class Reflogs {
  #pending: Rename[] = [];
  readonly #eras: Map<string, (Era & { current: string })[]>;
  /** Names that a rename has filled. The branch lives on, so a report of its deletion is stale. */
  readonly survivors = new Set<string>();

  /** `vanished` tells whether a known branch is missing from git. */
  constructor(
    private readonly ledger: Ledger,
    logs: Map<string, Era[]>,
    private readonly since: number,
    vanished: (name: string) => boolean,
  ) {
    const eras = [...logs].flatMap(([current, eras]) => eras.map((era) => ({ ...era, current })));
    this.#eras = Map.groupBy(eras, ({ name }) => name);
    for (const [current, eras] of logs) this.#findRenames(current, eras, vanished);
    this.#pending.sort((a, b) => a.time - b.time);
  }

  findRename(test: (rename: Rename) => boolean): Rename | undefined {
    return this.#pending.find(test);
  }

  /** Records a rename, after those that led up to it or made room for it. */
  apply(rename: Rename, time: number = this.#plausible(rename.time, Date.now())): void {
    const earlier = this.#pending.slice(0, this.#pending.indexOf(rename));
    this.#pending = this.#pending.filter((other) => other !== rename);
    const { from, to, oid, current } = rename;
    for (const other of earlier) {
      if (other.current === current && this.#pending.includes(other)) this.apply(other);
    }
    this.advance(from, oid, time, current);
    const inTheWay = knownBranch(this.ledger.ws, to) &&
      this.findRename((other) => other.from === to && other.current !== current);
    if (inTheWay && inTheWay.time <= rename.time) this.apply(inTheWay);
    this.ledger.rename(from, to, time);
    this.survivors.delete(from);
    this.survivors.add(to);
  }

  applyRemaining(): void {
    while (this.#pending[0]) this.apply(this.#pending[0]);
  }

  /** Brings a branch to a commit that it had at `time`, by the steps that its reflog shows. */
  advance(name: string, oid: string, time: number, current?: string): void {
    const known = knownBranch(this.ledger.ws, name)?.oid;
    if (known === oid) return;
    const era = this.#eras.get(name)?.find((era) =>
      (current ?? era.current) === era.current && era.steps.some((step) => step.oid === oid)
    );
    const steps = era?.steps.slice(0, era.steps.findLastIndex((step) => step.oid === oid) + 1) ??
      [];
    for (const step of steps.slice(steps.findLastIndex((step) => step.oid === known) + 1)) {
      if (step.time + 999 < this.since) continue;
      this.ledger.setTip(name, step.oid, Math.min(step.time, time), era!.current);
    }
    this.ledger.setTip(name, oid, time, current);
  }

  #findRenames(current: string, eras: Era[], vanished: (name: string) => boolean): void {
    const { ws } = this.ledger;
    const repeats = new Map<string, number>();
    const tip = knownBranch(ws, current)?.oid;
    let reached = false;
    for (const [index, { name: to, renamedFrom: from, steps }] of eras.entries()) {
      if (!from) continue;
      const { oid, time } = steps[0]!;
      // Reflogs count whole seconds, and one second can hold the same rename twice.
      const entry = `${time} ${from} ${to}`;
      repeats.set(entry, (repeats.get(entry) ?? 0) + 1);
      if (!noteRename(ws, `${entry} ${repeats.get(entry)}`)) continue;
      // Is it older than the history? Its time cannot decide alone: that is rounded down, and
      // GIT_COMMITTER_DATE may have set it.
      const recent = time + 999 >= this.since;
      const seenSince = eras.slice(index).some(({ steps }) => steps.some(({ oid }) => oid === tip));
      reached ||= time >= this.since ||
        (seenSince ? recent && knownBranch(ws, from) !== undefined : recent || vanished(from));
      const laterOids = steps.slice(1).map((step) => step.oid);
      if (reached) this.#pending.push({ from, to, oid, time, current, laterOids });
    }
  }

  #plausible(time: number, latest: number): number {
    return time + 999 < this.since || time > latest ? latest : time;
  }
}
