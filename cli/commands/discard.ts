import { defineCommand, worktreeArgument } from "../command.ts";
import { locateEach, REMOVAL_FLAGS, runRemoval } from "../ui/removal_command.ts";

export default defineCommand({
  description: `Saves everything in a worktree, committed or not, then removes its folder, and
its local branch if wt made it. \`wt restore\` brings all of it back.`,
  examples: [["wt discard failed-experiment", "Put unwanted work away"]],
  args: [{ ...worktreeArgument, repeated: true }],
  flags: REMOVAL_FLAGS,
  async run(invocation) {
    const ws = await invocation.open();
    const checkouts = await locateEach(ws, invocation.args);
    return await runRemoval(invocation, ws, checkouts, { ...invocation.flags, mode: "discard" });
  },
});
