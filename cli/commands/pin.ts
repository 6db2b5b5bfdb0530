import { pinCommand } from "../ui/pin_command.ts";

export default pinCommand(true, {
  description: "No command removes a worktree while it, or a conversation in it, is pinned.",
  examples: [["wt pin add-history-search", "Keep it, even once it has landed"]],
});
