import { drainPool } from "../../lib/operations/pool/manage.ts";
import { formatBytes, plural } from "../../lib/system/text.ts";
import { defineCommand } from "../command.ts";

export default defineCommand({
  description: `Frees this repository's spares, and the cache that all repositories share. The
next \`wt new\` starts a refill unless pool.spares is 0.`,
  examples: [["wt pool drain", "Get the disk space back"]],
  async run({ ui, open }) {
    const freed = await drainPool(await open());
    const text = `Freed ${plural(freed.spares, "spare")} and the cache: ${
      formatBytes(freed.bytes)
    }`;
    ui.result(freed, () => ui.print(text));
  },
});
