import { defineCommand } from "../command.ts";

export default defineCommand({
  description: `Lets an agent make and list this repository's worktrees, and hand its work in
for review. Previewing, finishing, discarding, retiring and trusting stay
with you.`,
  examples: [["claude mcp add wt -- wt mcp", "Give Claude Code the tools"]],
  async run({ open, ui }) {
    // Loaded here, so that help and completion do not pay for the protocol's library.
    const { serve } = await import("../mcp/server.ts");
    await serve(ui, await open({ upkeep: false }));
  },
});
