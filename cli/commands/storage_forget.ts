import { usageError } from "../../lib/errors.ts";
import {
  forgetMissing,
  forgetRetirements,
  planForgetting,
  planForgettingMissing,
} from "../../lib/operations/retirement/forget.ts";
import { parseDuration } from "../../lib/system/duration.ts";
import { formatSpan, plural } from "../../lib/system/text.ts";
import { defineCommand, flag, yesFlag } from "../command.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Deletes the saved files, set-aside files and recovery refs of retirements in
this repository. They can no longer be restored. Branches stay.`,
  examples: [
    ["wt storage forget failed-experiment", "Drop one worktree's retirements"],
    ["wt storage forget --older-than 90d", "Drop the old ones"],
  ],
  args: [{ name: "name", brief: "A retired worktree", repeated: true, complete: "retired" }],
  flags: {
    olderThan: flag.parsed("age", "Select by age, such as 90d", parseDuration),
    missing: flag.switch("Select those of repositories that no longer exist"),
    dryRun: flag.switch("Show the plan and change nothing", { short: "n" }),
    yes: yesFlag,
  },
  async run({ flags, args, context, ui, open }) {
    const { olderThan, missing, dryRun, yes } = flags;
    if ([args.length > 0, olderThan !== undefined, missing].filter(Boolean).length !== 1) {
      throw usageError("Give names, --older-than or --missing, and only one of them", {
        hint: "`wt list --all` shows the retired worktrees.",
      });
    }
    const ws = missing ? undefined : await open();
    const selection = olderThan === undefined ? { names: args } : { olderThanMs: olderThan };
    const plan = ws ? await planForgetting(ws, selection) : planForgettingMissing(context);
    for (const { name, retiredAt } of plan) {
      const text = `, retired ${formatSpan(Date.now() - Date.parse(retiredAt))} ago`;
      ui.tell(name, { text, style: "dim" });
    }
    const count = plural(plan.flatMap(({ retirements }) => retirements).length, "retirement");
    if (dryRun) return ui.result({ plan }, () => ui.tell(`Would forget ${count}`));
    if (plan.length > 0) {
      await requireConsent(ui, { yes, question: `Forget ${count}? This cannot be undone.` });
      if (ws) await forgetRetirements(ws, plan);
      else forgetMissing(context, plan);
    }
    ui.result({ forgotten: plan }, () => ui.tell(`Forgot ${count}`));
  },
});
