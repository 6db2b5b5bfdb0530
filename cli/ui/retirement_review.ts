import { refusal, toWtError, type WtError } from "../../lib/errors.ts";
import type { RemovalMode } from "../../lib/operations/area.ts";
import {
  applyRetirement,
  planRetirement,
  removeWorktree,
  type RetirementPlan,
  type RetirementResult,
  reviewBranches,
} from "../../lib/operations/retire.ts";
import { type BranchChoices, isOwnBranch } from "../../lib/operations/retirement/branches.ts";
import { blockedError } from "../../lib/retirement/blockers.ts";
import { Targets } from "../../lib/retirement/targets.ts";
import type { Located } from "../../lib/store/locate.ts";
import { mapConcurrently } from "../../lib/system/concurrency.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { offerToCloseWindows } from "./agent_windows.ts";
import { confirm, requireInteractive } from "./prompts.ts";
import { askWhatGoes } from "./retirement_choices.ts";
import { describePlan, describeResult } from "./retirement_text.ts";
import { stepOutOf } from "./shell_directory.ts";

export interface ReviewOptions extends BranchChoices {
  /** "retire" by default. */
  mode?: RemovalMode;
  /** Ask nothing, and delete only the branches that the options name. */
  yes?: boolean;
  setAside?: boolean;
  stopProcesses?: boolean;
  targets?: Targets;
}

export interface ReviewOutcome {
  results: RetirementResult[];
  /** Those that were blocked or failed. One that the user chose to keep is in neither list. */
  errors: { name: string; error: WtError }[];
}

/** Blockers that the review itself can lift, by the option that does. */
const REMEDIES = [
  {
    option: "setAside",
    codes: ["unknown_ignored", "nested_repository", "over_limit", "storage_full"],
    question: (name: string) => `Set those files of ${name} aside? A restore brings them back.`,
  },
  {
    option: "stopProcesses",
    codes: ["in_use"],
    question: (name: string) => `End the processes in ${name} when it is removed?`,
  },
] as const;

/**
 * Shows one review of these checkouts, asks what to do, and does it. Everything goes to stderr.
 * A checkout that is blocked or fails is reported in the outcome, and does not stop the others.
 */
export async function reviewRetirement(
  invocation: Invocation,
  ws: Workspace,
  checkouts: Located[],
  options: ReviewOptions = {},
): Promise<ReviewOutcome> {
  const { ui } = invocation;
  const settled = { ...options, mode: options.mode ?? "retire" };
  const targets = settled.targets ??= new Targets();
  const outcome: ReviewOutcome = { results: [], errors: [] };
  const attempt = async (name: string, run: () => Promise<RetirementResult>) => {
    try {
      const result = await run();
      outcome.results.push(result);
      for (const line of describeResult(result, settled.mode)) ui.tell(...line);
      if (result.removed) stepOutOf(invocation, result.path, ws.git.cwd);
    } catch (error) {
      if (ui.signal.aborted) throw error;
      outcome.errors.push({ name, error: toWtError(error) });
    }
  };
  if (options.yes) {
    for (const located of checkouts) {
      await attempt(
        located.name,
        async () =>
          located.worktree
            ? await removeWorktree(ws, located.worktree, settled)
            : await applyRetirement(ws, await planRetirement(ws, located, settled)),
      );
    }
    return outcome;
  }

  await offerToCloseWindows(invocation, ws, checkouts.flatMap(({ worktree }) => worktree ?? []));
  const plans = await planAll(ws, checkouts, settled, { everyBranch: ui.interactive });
  const ready: RetirementPlan[] = [];
  for (const [index, first] of plans.entries()) {
    if (ui.interactive) { for (const line of describePlan(first)) ui.tell(...line); }
    const plan = ui.interactive
      ? await offerRemedies(invocation, ws, checkouts[index]!, first)
      : first;
    if (!plan) continue;
    const { name, blockers } = plan;
    if (blockers.length === 0) {
      ready.push(plan);
    } else {
      const error = ui.interactive ? shown(plan) : blockedError(name, blockers);
      outcome.errors.push({ name, error });
    }
  }
  if (ready.length === 0) return outcome;
  requireInteractive(ui, settled.mode === "retire" ? "Retiring" : "Discarding");
  for (const [plan, choices] of await askWhatGoes(invocation, ready, settled.mode)) {
    await attempt(plan.name, () => applyRetirement(ws, plan, { ...choices, targets }));
  }
  return outcome;
}

/** The plans, with the branches reviewed that could be deleted: all, or those asked for. */
export async function planAll(
  ws: Workspace,
  checkouts: Located[],
  options: ReviewOptions & { mode: RemovalMode },
  { everyBranch }: { everyBranch: boolean },
): Promise<RetirementPlan[]> {
  const { mode, targets = new Targets() } = options;
  const plans = await mapConcurrently(checkouts, (located) => planRetirement(ws, located, options));
  return await mapConcurrently([...plans.entries()], async ([index, plan]) => {
    const choices = mode === "discard"
      ? { deleteBranch: isOwnBranch(plan, checkouts[index]!.worktree) }
      : { deleteBranch: everyBranch, deleteRemote: everyBranch };
    const asked = {
      deleteBranch: choices.deleteBranch || options.deleteBranch,
      deleteRemote: choices.deleteRemote || options.deleteRemote,
    };
    return isHopeless(plan) ? plan : await reviewBranches(ws, plan, asked, targets);
  }, 1);
}

function isHopeless({ blockers }: RetirementPlan): boolean {
  return blockers.some(({ code }) => !REMEDIES.some(({ codes }) => codes.some((c) => c === code)));
}

/** The review has listed the blockers already. */
function shown({ name, blockers }: RetirementPlan): WtError {
  const { code, message, details } = blockedError(name, blockers);
  return refusal(code, message, { details });
}

/** `undefined` if the user would rather keep the worktree. */
async function offerRemedies(
  { ui }: Invocation,
  ws: Workspace,
  located: Located,
  plan: RetirementPlan,
): Promise<RetirementPlan | undefined> {
  if (plan.blockers.length === 0 || isHopeless(plan)) return plan;
  const options = { mode: plan.mode, ...plan.options };
  for (const { option, codes, question } of REMEDIES) {
    if (!codes.some((code) => plan.blockers.some((blocker) => blocker.code === code))) continue;
    if (!await confirm(ui, question(plan.name))) return void ui.tell(`Kept ${plan.name}`);
    options[option] = true;
  }
  const { localBranch, remoteBranch } = plan;
  const next = await planRetirement(ws, located, options);
  if (next.blockers.length > 0) { for (const line of describePlan(next)) ui.tell(...line); }
  // The branches were reviewed at the first plan's commit, so a move since then must show.
  return { ...next, head: plan.head, localBranch, remoteBranch };
}
