import { archiveConversations } from "../../lib/operations/retirement/conversations.ts";
import { shellQuote } from "../../lib/system/text.ts";
import { defineCommand } from "../command.ts";
import { reviewRetirement } from "../ui/retirement_review.ts";

import { firstLine } from "../ui/text.ts";

export default defineCommand({
  description: `A worktree's name stands for all its conversations. When a worktree has no
active one left, the review of \`wt retire\` follows. The archive stands whatever
comes of that, and \`wt open <id>\` undoes it.`,
  examples: [
    ["wt archive c-1a2b3c4d", "Close one conversation"],
    ["wt archive add-history-search", "Close all of a worktree's"],
  ],
  args: [{
    name: "name",
    brief: "A conversation's id or a worktree (default: this checkout)",
    repeated: true,
    complete: "worktree",
  }],
  async run(invocation) {
    const { args, ui } = invocation;
    const ws = await invocation.open();
    const { archived, unused } = await archiveConversations(ws, args);
    for (const { id, title, request } of archived) {
      ui.tell(`Archived ${id}  `, { text: firstLine(title ?? request).slice(0, 56), style: "dim" });
    }
    if (archived.length === 0) ui.tell("No active conversation was left to archive.");
    const names = unused.map(({ name }) => name);
    if (names.length > 0 && !ui.interactive) {
      ui.tell(`Now unused. To remove: wt retire ${names.map(shellQuote).join(" ")}`);
    }
    const { results, errors } = await reviewRetirement(
      invocation,
      ws,
      ui.interactive ? unused : [],
    );
    for (const { error } of errors) ui.tellError(error);
    ui.result({ archived, unused: names, results, errors }, () => {});
    return errors.some(({ error }) => error.kind === "failed") ? 1 : 0;
  },
});
