import { usageError } from "../../lib/errors.ts";
import { openCheckout } from "../../lib/operations/open.ts";
import { defineCommand, flag } from "../command.ts";
import { moveShellTo } from "../ui/shell_directory.ts";

export default defineCommand({
  description: `Prints the path of the checkout with this name or branch. A local or remote
branch that has none gets a worktree. A retired worktree is restored. An agent
starts after unfinished setup is retried, and wt exits with its exit code.`,
  examples: [
    ["wt open fix/login", "Work on a branch that exists here or on the remote"],
    ["wt open add-history-search --agent codex", "Continue a task with an agent"],
    ["wt open add-history-search --editor", "Look at it in $VISUAL or $EDITOR"],
  ],
  args: [{ name: "name", brief: "A worktree, branch or conversation", complete: "branch" }],
  flags: {
    fetch: flag.switch("Fetch before looking for the branch"),
    noSetup: flag.switch("Skip install and setup"),
    agent: flag.text("name", "Start this agent there", { short: "a", complete: "agent" }),
    prompt: flag.text("text", "The agent's first prompt"),
    promptFile: flag.text("file", "Read the prompt from a file, or from stdin with -"),
    editor: flag.switch("Open it in your editor", { short: "e" }),
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    const prompts = [flags.prompt, flags.promptFile].filter((given) => given !== undefined);
    if (prompts.length > (flags.agent === undefined ? 0 : 1)) {
      throw usageError("A prompt needs --agent, and comes from --prompt or --prompt-file", {
        hint: 'For example: `wt open <name> --agent claude --prompt "now add tests"`.',
      });
    }
    const ws = await invocation.open();
    const setup = !flags.noSetup;
    const tools = flags.editor || flags.agent !== undefined
      ? await (await import("../agents/open_with.ts")).chooseTools(invocation, ws, {
        ...flags,
        setup,
      })
      : undefined;
    const opened = await openCheckout(ws, args[0], { fetch: flags.fetch, setup });
    const { located: { name, branch, kind }, path, outcome } = opened;
    const start = await tools?.prepare(opened);
    ui.result({ name, branch, path, kind, outcome }, () => ui.printPath(path));
    moveShellTo(invocation, path);
    return await start?.();
  },
});
