import { failure, refusal } from "../../lib/errors.ts";
import { cleanUpDelivered } from "../../lib/operations/delivery/cleanup.ts";
import { planFinish } from "../../lib/operations/delivery/finish_plan.ts";
import { type Retention, setRetention } from "../../lib/operations/delivery/retention.ts";
import { locateTask } from "../../lib/operations/delivery/task.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { defineCommand, flag, type Invocation, yesFlag } from "../command.ts";
import { finishWithConsent, planLines, reportCleanup } from "../delivery/finishing.ts";
import { pinFlags, pinFrom, retainFlag, taskArgument } from "../delivery/flags.ts";
import { offerToCloseWindows } from "../ui/agent_windows.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Makes one commit of the task's delta on the primary's branch, from a preview or
directly. Your staged work stays staged. Then the worktree and its branch go.
For a delivered task, it retries the clean-up or changes the retention.`,
  examples: [
    ["wt finish add-history-search", "Deliver with the review's message"],
    ['wt finish -m "Add search" --retain 3d --yes', "Keep the worktree for three days"],
  ],
  args: [taskArgument],
  flags: {
    message: flag.text("text", "The commit's message (default: the review's)", { short: "m" }),
    retain: retainFlag,
    ...pinFlags,
    dryRun: flag.switch("Show the plan, and change nothing"),
    yes: yesFlag,
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    const options = { message: flags.message, retain: flags.retain, review: pinFrom(flags) };
    const ws = await invocation.open();
    const worktree = await locateTask(ws, args[0]);
    // With a message or a review the user expects a commit, and is told that there can be none.
    if (worktree.delivery === "delivered" && options.message === undefined && !options.review) {
      return await tidyUp(invocation, ws, worktree);
    }
    if (!flags.dryRun) return await finishWithConsent(invocation, ws, worktree, options);
    const plan = await planFinish(ws, worktree, options);
    ui.result(plan, () => planLines(plan).forEach((line) => ui.print(...line)));
  },
});

async function tidyUp(
  invocation: Invocation<{ retain?: Retention; yes: boolean; dryRun: boolean }>,
  ws: Workspace,
  worktree: Worktree,
): Promise<void> {
  const { flags: { retain, yes, dryRun }, ui } = invocation;
  const outline = { name: worktree.name, state: worktree.delivery };
  const delivered = `${worktree.name} is delivered already.`;
  if (dryRun) {
    const effect = retain === undefined ? "retire its worktree" : "change its retention";
    const plan = { ...outline, retain: retain ?? null };
    return ui.result(plan, () => ui.print(`${delivered} This would ${effect}.`));
  }
  if (retain === undefined) {
    await requireConsent(ui, { yes, question: `${delivered} Retire its worktree?` });
    await offerToCloseWindows(invocation, ws, [worktree]);
  }
  const cleanup = retain === undefined
    ? await cleanUpDelivered(ws, worktree)
    : await setRetention(ws, worktree, retain);
  if (cleanup.status === "pending") {
    const { code, message, hint, evidence, blockers } = cleanup;
    const error = blockers.length > 0 ? refusal : failure;
    throw error(code, message, { hint, evidence, details: { blockers } });
  }
  if (ui.json) ui.printJson({ ...outline, cleanup });
  reportCleanup(invocation, ws, worktree, cleanup);
}
