import { diffDelta, summariseDelta } from "../../lib/operations/delivery/diff.ts";
import { locateTask } from "../../lib/operations/delivery/task.ts";
import { decode } from "../../lib/system/text.ts";
import { defineCommand, flag } from "../command.ts";
import { taskArgument } from "../delivery/flags.ts";
import { describeSize, fileLines } from "../delivery/render.ts";
import type { Style } from "../ui/text.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan", "d": "bold" };

export default defineCommand({
  description: `Shows the task's delta against its base: commits, edits and untracked files.
In a pipe it is an exact patch, which \`git apply\` takes.`,
  examples: [
    ["wt diff add-history-search", "Read the changes"],
    ["wt diff --stat", "List the changed files"],
  ],
  args: [taskArgument],
  flags: { stat: flag.switch("List the files, without the patch") },
  async run({ flags, args, ui, open }) {
    const ws = await open();
    const worktree = await locateTask(ws, args[0]);
    if (flags.stat) {
      const summary = await summariseDelta(ws, worktree);
      return ui.result(summary, () => {
        for (const line of fileLines(summary.files)) ui.print(...line);
        ui.print(describeSize(summary));
      });
    }
    const { patch, ...summary } = await diffDelta(ws, worktree, { binary: !ui.screen });
    if (ui.json) return ui.printJson({ ...summary, patch: decode(patch) });
    if (!ui.screen) return ui.write(patch);
    for (const line of decode(patch).split(/\r?\n/).slice(0, -1)) {
      ui.print({ text: line.replaceAll("\t", "    "), style: STYLES[line[0] ?? ""] });
    }
  },
});
