import { applyInit, planInit } from "../../lib/operations/init.ts";
import { defineCommand, flag, yesFlag } from "../command.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Looks at the primary checkout, shows a worktree.toml and a .worktreeinclude that
fit it, writes those that are missing, and installs the git hooks.`,
  examples: [
    ["wt init", "Set up the repository"],
    ["wt init -C apps/web --here", "Make one folder of a monorepo a project of its own"],
  ],
  flags: {
    here: flag.switch("Start a project in the current folder"),
    dryRun: flag.switch("Only show the proposal"),
    yes: yesFlag,
  },
  async run({ flags, ui, open }) {
    const ws = await open();
    const plan = await planInit(ws, flags);
    const missing = plan.files.filter(({ exists }) => !exists);
    for (const { path, content, exists } of ui.json ? [] : plan.files) {
      ui.print({ text: path, style: "bold" }, exists ? " exists, and stays as it is" : "");
      if (!exists) { for (const line of content.split("\n")) ui.print(line && `  ${line}`); }
    }
    if (!flags.dryRun) {
      // New files lose nothing, so without a terminal they are simply written.
      const yes = flags.yes || !ui.interactive || missing.length === 0;
      await requireConsent(ui, { yes, question: "Write them?" });
      await applyInit(ws, plan);
      if (missing.length > 0) ui.tell('Written. Commit them, then try `wt new "<task>"`.');
    }
    if (ui.json) ui.printJson({ ...plan, written: !flags.dryRun });
  },
});
