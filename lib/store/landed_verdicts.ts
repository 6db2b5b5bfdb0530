import type { Store } from "./store.ts";
import { Table } from "./table.ts";

/** The last answer to whether a worktree's tip has landed in its target. Only `wt list` trusts it. */
export interface LandedVerdict {
  worktreeId: string;
  tip: string;
  /** The commit that holds it. If none does, all that were tried, separated by spaces. */
  target: string;
  landed: boolean;
}

const verdicts = new Table<LandedVerdict>("landedVerdicts", { landed: "boolean" });

export function getVerdict(store: Store, worktreeId: string): LandedVerdict | undefined {
  return verdicts.select(store, "worktreeId = ?", worktreeId)[0];
}

export function putVerdicts(store: Store, found: readonly LandedVerdict[]): void {
  if (found.length === 0) return;
  store.transaction(() => found.forEach((verdict) => verdicts.put(store, verdict)));
}
