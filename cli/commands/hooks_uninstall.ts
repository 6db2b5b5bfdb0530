import { uninstallHooks } from "../../lib/operations/history/hooks.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  description: "The history stays, and `wt log` goes on finding changes by comparing with git.",
  examples: [["wt hooks uninstall", "Leave the repository's hooks as wt found them"]],
  async run({ ui, open }) {
    const status = await uninstallHooks(await open());
    ui.result(status, () => ui.tell("wt's git hooks are off, until you run `wt hooks install`"));
  },
});
