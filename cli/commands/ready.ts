import { command } from "../../lib/delivery/machine.ts";
import { markReady } from "../../lib/operations/delivery/ready.ts";
import { locateWorktree } from "../../lib/store/locate.ts";
import { defineCommand, flag, worktreeArgument } from "../command.ts";
import { describeSize, fileLines, tellCondition, tellNext } from "../delivery/render.ts";

export default defineCommand({
  description: `The review is bound to the files as they are: any later change invalidates it.
Nothing is written to the primary, but you learn whether a preview would work.`,
  examples: [
    ['wt ready --summary "Adds search" -m "Add history search"', "Describe the work"],
    ['wt ready --tested "npm test" --validation passed', "Say how it was checked"],
  ],
  args: [worktreeArgument],
  flags: {
    summary: flag.text("text", "What was done, for the person who looks at it"),
    message: flag.text("text", "The message of the final commit", { short: "m" }),
    tested: flag.texts("command", "A command that you ran; it is only recorded"),
    validation: flag.choice(["passed", "failed", "skipped"], "How the checks ended"),
  },
  async run({ flags: { summary, message, tested, validation }, args, ui, open }) {
    const ws = await open();
    const options = { summary, message, validation, tested: tested.length ? tested : undefined };
    const result = await markReady(ws, await locateWorktree(ws, args[0]), options);
    const { name, review, preflight } = result;
    ui.result(result, () => {
      ui.print(`${name} is ready: review ${review.id}, revision ${review.revision}`);
      for (const line of fileLines(review.files, 12)) ui.print(...line);
      ui.print(`${describeSize(review)}; validation ${review.validation}`);
      if (!preflight.ok) return tellCondition(ui, preflight);
      ui.tell("It applies cleanly to the primary.");
      tellNext(ui, `${command("preview", result)} or ${command("finish", result)}`);
    });
  },
});
