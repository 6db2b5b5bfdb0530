import { openCheckout } from "../../lib/operations/open.ts";
import { defineCommand, flag } from "../command.ts";
import { moveShellTo } from "../ui/shell_directory.ts";

export default defineCommand({
  description: `Prints the path of the checkout with this name or branch. A local or remote
branch that has none gets a worktree. A retired worktree is restored.`,
  examples: [["wt open fix/login", "Work on a branch that exists here or on the remote"]],
  args: [{ name: "name", brief: "A worktree, branch or conversation", complete: "branch" }],
  flags: {
    fetch: flag.switch("Fetch before looking for the branch"),
    noSetup: flag.switch("Skip install and setup"),
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    const options = { fetch: flags.fetch, setup: !flags.noSetup };
    const { located, path, outcome } = await openCheckout(
      await invocation.open(),
      args[0],
      options,
    );
    const { name, branch, kind } = located;
    ui.result({ name, branch, path, kind, outcome }, () => ui.printPath(path));
    moveShellTo(invocation, path);
  },
});
