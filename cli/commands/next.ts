import { shortOid } from "../../lib/git/refs.ts";
import { beginNextIteration } from "../../lib/operations/delivery/next.ts";
import { locateDelivered } from "../../lib/operations/delivery/task.ts";
import { defineCommand, worktreeArgument } from "../command.ts";
import { printProvisioned } from "../ui/checkout_result.ts";

export default defineCommand({
  description: `Moves a delivered task to the primary's latest HEAD, and prints its path.
A retired one is brought back first. Local files and later edits stay.`,
  examples: [["wt next add-history-search", "Work on after a finish"]],
  args: [worktreeArgument],
  async run(invocation) {
    const ws = await invocation.open();
    const result = await beginNextIteration(ws, await locateDelivered(ws, invocation.args[0]));
    invocation.ui.tell(`Iteration ${result.iteration} starts from ${shortOid(result.base)}`);
    printProvisioned(invocation, ws, result);
  },
});
