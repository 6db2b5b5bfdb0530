import { setUpWorktree } from "../../lib/operations/setup.ts";
import { locateWorktree } from "../../lib/store/locate.ts";
import { defineCommand, flag, worktreeArgument, yesFlag } from "../command.ts";
import { worktreeJson } from "../ui/checkout_result.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Copies files that .worktreeinclude has gained, and runs install and setup unless
they have finished. Copies that the task edited or deleted stay as they are.`,
  examples: [
    ["wt setup add-history-search", "Retry after a failure"],
    ["wt setup --force", "Install and set up the current worktree once more"],
  ],
  args: [worktreeArgument],
  flags: { force: flag.switch("Run install and setup although they have finished"), yes: yesFlag },
  async run({ flags, args, ui, open }) {
    const ws = await open();
    const before = await locateWorktree(ws, args[0]);
    if (before.foreign) {
      ui.tell(`${before.name} holds someone else's code. Setup copies your local files into it,`);
      ui.tell("secrets included, and runs its install scripts as you.");
      await requireConsent(ui, { yes: flags.yes, question: `Set up ${before.name}?` });
    }
    const options = { again: flags.force, allowForeign: true };
    const { worktree, ...result } = await setUpWorktree(ws, before, options);
    const skipped = before.setup === "done" && !flags.force;
    ui.result({ ...worktreeJson(ws, worktree), ...result }, () =>
      ui.tell(
        skipped
          ? `${worktree.name} was set up already; --force runs install and setup again`
          : `${worktree.name} is set up`,
      ));
  },
});
