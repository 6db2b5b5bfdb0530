import { usageError } from "../../lib/errors.ts";
import type { RemovalMode } from "../../lib/operations/area.ts";
import { locate, type Located } from "../../lib/store/locate.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { flag, type Invocation, yesFlag } from "../command.ts";
import { planAll, type ReviewOptions, reviewRetirement } from "./retirement_review.ts";
import { describePlan } from "./retirement_text.ts";

// What `wt retire` and `wt discard` share.

export const REMOVAL_FLAGS = {
  stopProcesses: flag.switch("End the processes that work in it"),
  dryRun: flag.switch("Show the plan and change nothing", { short: "n" }),
  yes: yesFlag,
};

/** Each named checkout once, or the current one. */
export async function locateEach(ws: Workspace, queries: string[]): Promise<Located[]> {
  if (queries.length === 0) {
    const here = await locate(ws);
    if (here.kind !== "primary") return [here];
    throw usageError("This is the primary checkout, and no worktree was named", {
      hint: "Name one. `wt list` shows them all.",
    });
  }
  const found = new Map<string, Located>();
  for (const query of queries) {
    const located = await locate(ws, query);
    found.set(located.worktree?.id ?? located.path, located);
  }
  return [...found.values()];
}

/** Exits with 3 only if something was refused and nothing was changed. */
export async function runRemoval(
  invocation: Invocation,
  ws: Workspace,
  checkouts: Located[],
  options: ReviewOptions & { mode: RemovalMode; dryRun: boolean },
): Promise<number> {
  const { ui } = invocation;
  if (options.dryRun) {
    const plans = await planAll(ws, checkouts, options, { everyBranch: false });
    ui.result({ plans }, () => plans.flatMap(describePlan).forEach((line) => ui.print(...line)));
    return plans.some(({ blockers }) => blockers.length > 0) ? 3 : 0;
  }
  const { results, errors } = await reviewRetirement(invocation, ws, checkouts, options);
  if (checkouts.length === 1 && errors[0]) throw errors[0].error;

  for (const { error } of errors) ui.tellError(error);
  ui.result({ results, errors, ...errors[0] && { error: errors[0].error } }, () => {});
  const branches = results.flatMap(({ localBranch, remoteBranch }) => [localBranch, remoteBranch]);
  const any = (outcome: string) => branches.some((branch) => branch?.outcome === outcome);
  if (any("failed") || errors.some(({ error }) => error.kind !== "refused")) return 1;
  const changed = any("deleted") || results.some(({ removed }) => removed);
  if (changed) return errors.length > 0 ? 1 : 0;
  return errors.length > 0 || any("kept") ? 3 : 0;
}
