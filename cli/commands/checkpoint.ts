import { shortOid } from "../../lib/git/refs.ts";
import { checkpointTask } from "../../lib/operations/delivery/checkpoint.ts";
import { locateTask } from "../../lib/operations/delivery/task.ts";
import { defineCommand, flag } from "../command.ts";
import { taskArgument } from "../delivery/flags.ts";

export default defineCommand({
  description: `Commits all edits and untracked files on the task's own branch, after undoing an
active preview. No commit hook runs; they run once, at \`wt finish\`.`,
  examples: [['wt checkpoint -m "Search works"', "Save this stage, and work on"]],
  args: [taskArgument],
  flags: { message: flag.text("text", "The commit's message", { short: "m" }) },
  async run({ flags: { message }, args, ui, open }) {
    const ws = await open();
    const result = await checkpointTask(ws, await locateTask(ws, args[0]), { message });
    const { name, commit, previewUndone } = result;
    if (previewUndone) ui.tell("Took the preview out of the primary");
    ui.result(
      result,
      () => ui.print(commit ? `Checkpoint ${shortOid(commit)} in ${name}` : "Nothing to commit"),
    );
  },
});
