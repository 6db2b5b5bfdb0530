import type { RemovalMode } from "../../lib/operations/area.ts";
import type { RetirementPlan } from "../../lib/operations/retire.ts";
import type { BranchChoices } from "../../lib/operations/retirement/branches.ts";
import type { Invocation } from "../command.ts";
import { pickMany, pickOne } from "./prompts.ts";

/** Asks which worktrees go and which branches with them. Nothing is done before the last answer. */
export async function askWhatGoes(
  { ui }: Invocation,
  plans: RetirementPlan[],
  mode: RemovalMode,
): Promise<[RetirementPlan, BranchChoices][]> {
  const live = plans.filter(({ retired }) => !retired || mode === "discard");
  const verb = mode === "retire" ? "Retire" : "Discard";
  const subject = live.length === 1 ? live[0]!.name : `these ${live.length} worktrees`;
  const answer = live.length === 0 ? "none" : await pickOne(ui, `${verb} ${subject}?`, [
    { value: "none", label: "Keep" },
    { value: "all", label: verb, hint: "`wt restore` undoes it" },
    ...live.length > 1 ? [{ value: "some", label: "Choose which" }] : [],
  ]);
  const going = answer === "some"
    ? await pickMany(ui, `${verb} which?`, live.map((plan) => ({ value: plan, label: plan.name })))
    : live.filter(() => answer === "all");
  const chosen = plans.filter((plan) => !live.includes(plan) || going.includes(plan));
  if (mode === "discard") return chosen.map((plan) => [plan, {}]);

  const reviews = chosen.flatMap(({ localBranch, remoteBranch }) => [
    ...localBranch ? [{ review: localBranch, label: `local branch ${localBranch.branch}` }] : [],
    ...remoteBranch && remoteBranch.verdict !== "absent"
      ? [{
        review: remoteBranch,
        label: `remote branch ${remoteBranch.remote}/${remoteBranch.branch}`,
      }]
      : [],
  ]);
  const boxes = reviews.map(({ review, label }) => {
    const disabled = review.verdict !== "deletable";
    return {
      value: review,
      label: `Delete ${label}`,
      hint: disabled ? review.reason : undefined,
      disabled,
    };
  });
  const ticked = boxes.length > 0
    ? await pickMany(ui, "Delete branches too? Space ticks a box, Enter goes on.", boxes)
    : [];
  return chosen.map((plan): [RetirementPlan, BranchChoices] => [plan, {
    deleteBranch: ticked.some((review) => review === plan.localBranch),
    deleteRemote: ticked.some((review) => review === plan.remoteBranch),
  }]).filter(([plan, choices]) => !plan.retired || choices.deleteBranch || choices.deleteRemote);
}
