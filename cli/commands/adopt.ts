import { adoptCheckout, planAdoption } from "../../lib/operations/retirement/adopt.ts";
import { locate } from "../../lib/store/locate.ts";
import { defineCommand, worktreeArgument, yesFlag } from "../command.ts";
import { worktreeJson } from "../ui/checkout_result.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Lets wt retire a checkout that plain git or another tool made. Nothing in it
changes. For one of wt's own that was switched to another branch, it accepts
that branch.`,
  examples: [["wt adopt ../old-experiment", "Take over an external worktree"]],
  args: [worktreeArgument],
  flags: { yes: yesFlag },
  async run({ flags, args, ui, open }) {
    const ws = await open();
    const located = await locate(ws, args[0]);
    const { name, path, branch } = located;
    const action = planAdoption(ws, located);
    if (action !== "nothing") {
      ui.tell(`${path} is on ${branch ?? "no branch"}`);
      const question = action === "adopt"
        ? `Let wt manage ${name}, and remove it when you ask?`
        : `Accept that in place of ${located.worktree!.branch ?? "no branch"}?`;
      await requireConsent(ui, { yes: flags.yes, question });
    }
    const worktree = await adoptCheckout(ws, located);
    ui.result(
      { ...worktreeJson(ws, worktree), path },
      () =>
        ui.tell(action === "nothing" ? `wt manages ${name} already` : `Adopted ${worktree.name}`),
    );
  },
});
