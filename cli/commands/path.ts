import { locatePresent } from "../../lib/store/locate.ts";
import { projectPath } from "../../lib/store/ownership.ts";
import { defineCommand, worktreeArgument } from "../command.ts";

export default defineCommand({
  examples: [['cd "$(wt path add-history-search)"', "Go to a worktree"]],
  args: [worktreeArgument],
  async run({ args, ui, open }) {
    const located = await locatePresent(await open({ upkeep: false }), args[0]);
    const path = located.worktree ? projectPath(located.worktree) : located.path;
    ui.result({ name: located.name, branch: located.branch, path }, () => ui.printPath(path));
  },
});
