import { installHooks } from "../../lib/operations/history/hooks.ts";
import { defineCommand } from "../command.ts";
import { printHooks } from "../ui/hooks_report.ts";

export default defineCommand({
  description: `Sets up post-checkout and reference-transaction. Git 2.54 and later take them
in the repository's config. Older ones get files, in empty slots only: where
a slot is taken, this prints a line that you can add to that hook.`,
  examples: [["wt hooks install", "Install the hooks, or repair them"]],
  async run({ ui, open }) {
    const ws = await open();
    const status = await installHooks(ws);
    ui.result(status, () => printHooks(ui, ws, status));
  },
});
