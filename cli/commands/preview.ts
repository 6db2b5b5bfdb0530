import { command } from "../../lib/delivery/machine.ts";
import { usageError } from "../../lib/errors.ts";
import { previewTask, undoPreview } from "../../lib/operations/delivery/preview.ts";
import { locatePreviewed, locateTask } from "../../lib/operations/delivery/task.ts";
import { defineCommand, flag } from "../command.ts";
import { pinFlags, pinFrom, taskArgument } from "../delivery/flags.ts";
import { describeSize, fileLines, tellNext } from "../delivery/render.ts";

export default defineCommand({
  description: `Writes the task's delta into the primary as uncommitted changes. Your own
staged, unstaged, untracked and ignored work stays. An overlap stops it before
any write.`,
  examples: [
    ["wt preview add-history-search", "Try it where your editor and server run"],
    ["wt preview --undo", "Take it out again"],
  ],
  args: [taskArgument],
  flags: { undo: flag.switch("Take the preview out of the primary"), ...pinFlags },
  async run({ flags, args, ui, open }) {
    const review = pinFrom(flags);
    if (flags.undo && review) {
      throw usageError("--undo takes no review", { hint: "Leave out --review and --revision." });
    }
    const ws = await open();
    if (flags.undo) {
      const undone = await undoPreview(ws, await locatePreviewed(ws, args[0]));
      return ui.result(undone, () => ui.print(`Took the preview of ${undone.name} out`));
    }
    const result = await previewTask(ws, await locateTask(ws, args[0]), { review });
    ui.result(result, () => {
      ui.print(`Previewing ${result.name} in the primary (${describeSize(result.review)})`);
      for (const line of fileLines(result.review.files, 12)) ui.print(...line);
      tellNext(ui, `${command("finish", result)} or \`wt preview --undo\``);
    });
  },
});
