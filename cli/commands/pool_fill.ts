import { fillPool, poolStatus } from "../../lib/operations/pool/manage.ts";
import { defineCommand } from "../command.ts";
import { printPoolStatus } from "../ui/pool_status.ts";

export default defineCommand({
  description: `Returns when the pool is full and all of the repository's background work is
done. With pool.spares = 0 it fills only the dependency cache.`,
  examples: [["wt pool fill", "Make the next `wt new` a quick one"]],
  async run({ ui, open }) {
    const ws = await open();
    await fillPool(ws);
    await printPoolStatus(ui, await poolStatus(ws));
  },
});
