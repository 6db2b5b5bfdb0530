import { quickPath } from "../../lib/operations/quick_path.ts";
import { projectPath } from "../../lib/store/ownership.ts";
import { defineCommand, worktreeArgument } from "../command.ts";

export default defineCommand({
  examples: [['cd "$(wt path add-history-search)"', "Go to a worktree"]],
  args: [worktreeArgument],
  async run({ args: [query], context, ui, open }) {
    const known = query && !ui.json && quickPath(context, query);
    if (known) return ui.printPath(known);
    const { locatePresent } = await import("../../lib/store/locate.ts");
    const located = await locatePresent(await open({ upkeep: false }), query);
    const path = located.worktree ? projectPath(located.worktree) : located.path;
    ui.result({ name: located.name, branch: located.branch, path }, () => ui.printPath(path));
  },
});
