import { provisionPlainCheckout } from "../../lib/operations/history/provision_checkout.ts";
import { abridge } from "../../lib/system/text.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  examples: [["wt hooks provision", "What post-checkout runs in a new checkout"]],
  args: [{ name: "folder", brief: "Where git was run, relative to its checkout" }],
  async run({ args, context, ui }) {
    const result = await provisionPlainCheckout(context, args[0] ?? "");
    ui.result(result, () => {
      if (result.copied.length > 0) ui.tell(`wt: copied ${abridge(result.copied).join(", ")}`);
      for (const { path, reason } of result.skipped) ui.tell(`wt: skipped ${path}: ${reason}`);
    });
  },
});
