import { continueWork } from "../../lib/operations/delivery/ready.ts";
import { locateTask } from "../../lib/operations/delivery/task.ts";
import { defineCommand } from "../command.ts";
import { taskArgument } from "../delivery/flags.ts";

export default defineCommand({
  description: "Invalidates the review and undoes an active preview. The task's files stay.",
  examples: [["wt continue add-history-search", "Revise the work after looking at it"]],
  args: [taskArgument],
  async run({ args, ui, open }) {
    const ws = await open();
    const result = await continueWork(ws, await locateTask(ws, args[0]));
    if (result.previewUndone) ui.tell("Took the preview out of the primary");
    ui.result(result, () => ui.print(`${result.name} is back at work`));
  },
});
