import { failure, usageError } from "../../lib/errors.ts";
import { mentionDelivery, restoreWorktree } from "../../lib/operations/restore.ts";
import { listRetired } from "../../lib/operations/retirement/retired.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import { abridge, formatSpan } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { defineCommand, flag } from "../command.ts";
import { printProvisioned } from "../ui/checkout_result.ts";
import { pickOne } from "../ui/prompts.ts";
import type { Terminal } from "../ui/terminal.ts";

export default defineCommand({
  description: `Recreates a retired or discarded worktree with its commit, changes and local
files, runs install and setup, and prints the path.`,
  examples: [
    ["wt restore", "Pick from the retired worktrees"],
    ["wt restore add-history-search --fresh-files", "Take today's .env, if it was not edited"],
    ["wt restore --branch fix/login", "Undo a `git branch -D`"],
  ],
  args: [{ name: "name", brief: "A retired worktree's name or branch", complete: "retired" }],
  flags: {
    branch: flag.text("name", "Bring back a branch that plain git deleted"),
    freshFiles: flag.switch("Take the primary's version of files never edited"),
    skipLost: flag.switch("Go on although some saved files are lost"),
    noSetup: flag.switch("Skip install and setup"),
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    if (flags.branch !== undefined && args.length > 0) {
      throw usageError("Give a worktree's name or --branch, and not both", {
        hint: "See `wt restore --help`.",
      });
    }
    const ws = await invocation.open();
    const options = { ...flags, setup: !flags.noSetup };
    if (flags.branch !== undefined) {
      const { restoreDeletedBranch } = await import("../../lib/operations/restore_branch.ts");
      return printProvisioned(
        invocation,
        ws,
        await restoreDeletedBranch(ws, flags.branch, options),
      );
    }
    const restored = await restoreWorktree(ws, args[0] ?? await pickRetired(ui, ws), options);
    mentionDelivery(ws, restored.worktree);
    printProvisioned(invocation, ws, restored);
  },
});

async function pickRetired(ui: Terminal, ws: Workspace): Promise<Worktree> {
  const retired = listRetired(ws);
  if (retired.length === 0) {
    throw failure("not_found", "No worktree is retired", {
      hint: "`wt list` shows the live ones.",
    });
  }
  if (!ui.interactive) {
    throw usageError("Name the worktree to restore", {
      evidence: abridge(retired.map(({ worktree }) => worktree.name)),
      hint: "Run `wt restore <name>`.",
    });
  }
  return await pickOne(
    ui,
    "Restore which?",
    retired.map(({ worktree, retiredAt }) => ({
      value: worktree,
      label: worktree.name,
      hint: `${formatSpan(Date.now() - retiredAt)} ago`,
    })),
  );
}
