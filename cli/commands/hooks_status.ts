import { hooksStatus } from "../../lib/operations/history/hooks.ts";
import { defineCommand } from "../command.ts";
import { printHooks } from "../ui/hooks_report.ts";

export default defineCommand({
  examples: [["wt hooks status", "See whether plain git commands are being recorded"]],
  async run({ ui, open }) {
    const ws = await open();
    const status = await hooksStatus(ws);
    ui.result(status, () => printHooks(ui, ws, status));
  },
});
