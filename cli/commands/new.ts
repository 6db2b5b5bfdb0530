import { usageError } from "../../lib/errors.ts";
import { createWorktree } from "../../lib/operations/create.ts";
import { projectPath } from "../../lib/store/ownership.ts";
import { defineCommand, flag } from "../command.ts";
import { printProvisioned } from "../ui/checkout_result.ts";
import { moveShellTo } from "../ui/shell_directory.ts";

export default defineCommand({
  description: `Names a branch after the task, checks it out, copies the files that
.worktreeinclude selects, installs dependencies, runs setup, and prints the path.`,
  examples: [
    ['wt new "add history search"', "Start a task from the default branch"],
    ["wt new --branch fix/login --base release", "Choose the name and the start"],
    ["wt new --pr 128", "Look at someone's request without running its code"],
  ],
  args: [{ name: "task", brief: "What the worktree is for", repeated: true }],
  flags: {
    branch: flag.text("name", "Give the branch exactly this name", { short: "b" }),
    base: flag.text("revision", "Start from this revision", { complete: "branch" }),
    fetch: flag.tristate("Fetch the base first"),
    noSetup: flag.switch("Skip install and setup"),
    title: flag.text("text", "A title to show in place of the task"),
    pr: flag.integer("number", "Check out a GitHub or GitLab request"),
    in: flag.text("name", "Add a conversation to this checkout instead", { complete: "worktree" }),
    here: flag.switch("Add a conversation to the current checkout instead"),
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    const { branch, base, fetch, title, pr } = flags;
    const task = args.join(" ");
    if (flags.here || flags.in !== undefined) {
      if ((flags.here && flags.in) || [branch, base, fetch, pr].some((v) => v !== undefined)) {
        throw usageError("--in and --here use a checkout as it is", {
          hint: "Give one of them, without --branch, --base, --fetch or --pr.",
        });
      }
      const { startConversation } = await import("../../lib/operations/add_conversation.ts");
      const ws = await invocation.open();
      const { located, conversation } = await startConversation(ws, flags.in, {
        request: task,
        title,
      });
      const path = located.worktree ? projectPath(located.worktree) : located.path;
      ui.tell(`Added conversation ${conversation.id} to ${located.name}`);
      const result = { name: located.name, branch: located.branch, path, conversation };
      ui.result(result, () => ui.printPath(path));
      return moveShellTo(invocation, path);
    }
    const ws = await invocation.open();
    const options = { task, branch, base, fetch, title, setup: !flags.noSetup };
    const created = pr === undefined
      ? await createWorktree(ws, options)
      : await (await import("../../lib/operations/create_from_request.ts"))
        .createFromRequest(ws, pr, options);
    printProvisioned(invocation, ws, created);
  },
});
