import { usageError } from "../../lib/errors.ts";
import { retryNaming } from "../../lib/operations/agents/naming.ts";
import { renameBranch } from "../../lib/operations/agents/rename.ts";
import { defineCommand, flag, worktreeArgument } from "../command.ts";
import { worktreeJson } from "../ui/checkout_result.ts";

export default defineCommand({
  description: `With one argument, that is the new branch of the current worktree. The folder,
and so the worktree's name, stays as it is. So does a branch on the remote.`,
  examples: [
    ["wt rename fix/login", "Rename the current worktree's branch"],
    ["wt rename add-history-search history-search", "Rename another's"],
    ["wt rename add-history-search --auto", "Ask for the AI name again, after a failure"],
  ],
  args: [worktreeArgument, { name: "branch", brief: "The branch's new name" }],
  flags: { auto: flag.switch("Retry AI naming, with the same provider and request") },
  async run({ flags, args, ui, open }) {
    if (flags.auto ? args.length > 1 : args.length === 0) {
      throw usageError("wt rename takes either a new branch name or --auto", {
        hint: "For example: `wt rename fix/login`.",
      });
    }
    const ws = await open();
    if (!flags.auto) {
      const worktree = await renameBranch(ws, args.at(-2), args.at(-1)!);
      const told = `The branch of ${worktree.name} is now ${worktree.branch}`;
      return ui.result(worktreeJson(ws, worktree), () => ui.tell(told));
    }
    const { worktree, status, reason } = await retryNaming(ws, args[0]);
    const told = status === "suggested"
      ? "There is a name, which applies once setup has succeeded"
      : status === "kept"
      ? `The branch keeps its name, because ${reason}`
      : `The branch of ${worktree.name} is ${worktree.branch}`;
    ui.result({ ...worktreeJson(ws, worktree), naming: status, reason }, () => ui.tell(told));
  },
});
