import type { Area } from "../area.ts";

/** What this area adds to each entry of `wt list --json`. */
export type HistoryFacts = object;

export const historyArea: Area = {};
