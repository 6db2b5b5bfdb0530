import { resolve } from "node:path";
import { releaseWorktree } from "../../lib/operations/release.ts";
import { exists } from "../../lib/system/files.ts";
import { shellQuote } from "../../lib/system/text.ts";
import { defineCommand, flag } from "../command.ts";
import { stepOutOf } from "../ui/shell_directory.ts";

export default defineCommand({
  description: `Does what \`wt discard\` does without asking, fetches origin, and has a clean
spare made in the background. The folder is never used again, and \`wt restore\`
undoes the release.`,
  examples: [['wt release "$dir"', "Give back what `wt acquire` gave"]],
  args: [{
    name: "path",
    brief: "A worktree's path or name",
    required: true,
    complete: "worktree",
  }],
  flags: {
    noFetch: flag.switch("Do not fetch origin"),
    stopProcesses: flag.switch("End the processes that work in it"),
  },
  async run(invocation) {
    const { args: [query], context, flags: { noFetch, stopProcesses }, ui } = invocation;
    // A path says which repository it is in, wherever the script runs.
    const path = resolve(context.cwd, query!);
    const isPath = query!.includes("/") && exists(path);
    const ws = await invocation.open({ folder: isPath ? path : undefined });
    const options = { fetch: !noFetch, stopProcesses };
    const result = await releaseWorktree(ws, isPath ? path : query, options);
    stepOutOf(invocation, result.path, ws.git.cwd);
    const undo = `wt restore ${shellQuote(result.name)}`;
    ui.result(result, () => ui.tell(`Released ${result.name}. \`${undo}\` brings it back.`));
  },
});
