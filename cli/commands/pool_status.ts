import { poolStatus } from "../../lib/operations/pool/manage.ts";
import { defineCommand } from "../command.ts";
import { printPoolStatus } from "../ui/pool_status.ts";

export default defineCommand({
  examples: [["wt pool status", "See what is ready, and what it costs in disk space"]],
  async run({ ui, open }) {
    await printPoolStatus(ui, await poolStatus(await open()));
  },
});
