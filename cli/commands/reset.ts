import { refusal } from "../../lib/errors.ts";
import { applyReset, planReset } from "../../lib/operations/repair/reset.ts";
import { plural } from "../../lib/system/text.ts";
import { defineCommand, flag } from "../command.ts";
import { describePlan } from "../ui/retirement_text.ts";
import { stepOutOf } from "../ui/shell_directory.ts";

export default defineCommand({
  description: `Discards every worktree of the database, in every repository, and frees the
spares. History and trust are dropped. The retirements stay, so \`wt restore\`
can bring everything back. If any worktree cannot go, nothing is changed.`,
  examples: [
    ["wt reset --dry-run", "See what would go"],
    ["wt reset --force", "Start afresh"],
  ],
  flags: {
    force: flag.switch("Do it; there is no prompt"),
    dryRun: flag.switch("Show the plan and change nothing", { short: "n" }),
  },
  async run(invocation) {
    const { context, flags, ui } = invocation;
    if (!flags.force && !flags.dryRun) {
      throw refusal(
        "confirmation_required",
        `This discards every worktree of ${context.databasePath}`,
        {
          hint: "See the plan with --dry-run, and confirm with --force.",
        },
      );
    }
    const plans = await planReset(context);
    if (flags.dryRun) {
      ui.result({ plans }, () => plans.flatMap(describePlan).forEach((line) => ui.print(...line)));
      return plans.some(({ blockers }) => blockers.length > 0) ? 3 : 0;
    }
    const results = await applyReset(context, plans);
    for (const { path } of results) stepOutOf(invocation, path, context.env.HOME ?? "/");
    const count = plural(results.length, "worktree");
    ui.result({ results }, () => ui.print(`Discarded ${count}. \`wt restore\` brings any back.`));
  },
});
