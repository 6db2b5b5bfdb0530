import { requestChore } from "../../journal/chores.ts";
import { listCleanups, trashPath } from "../../retirement/layout.ts";
import { exists } from "../../system/files.ts";
import type { Area } from "../area.ts";

/** What this area adds to each entry of `wt list --json`. */
export interface RetirementFacts {
  /** The task's commits are in its base or its upstream, as far as the last fetch shows. */
  landed: boolean;
}

const RETRY_AFTER_MS = 60_000;

export const retirementArea: Area = {
  resumers: {
    retire: async () => (await import("../../retirement/removal.ts")).resumeRemoval,
    restore: async () => (await import("../../retirement/unpacking.ts")).resumeUnpacking,
    forget: async () => (await import("../retirement/forget.ts")).resumeForgetting,
  },
  chores: {
    cleanup: async () => (await import("../../retirement/cleanup.ts")).cleanUp,
  },
  catchUp(ws) {
    for (const { retirement, kept } of listCleanups(ws)) {
      const due = kept?.busy && Date.now() - kept.at > RETRY_AFTER_MS;
      if (due || (kept && !exists(trashPath(retirement)))) {
        requestChore(ws, "cleanup", retirement.id, retirement.id);
      }
    }
  },
  annotate: async (ws, rows, options) =>
    (await import("../retirement/notices.ts")).annotateRetirement(ws, rows, options),
  findProblems: async (ws) =>
    (await import("../retirement/problems.ts")).findRetirementProblems(ws),
};
