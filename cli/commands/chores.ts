import { runChores } from "../../lib/journal/chores.ts";
import { findChore } from "../../lib/operations/areas.ts";
import { defineCommand, flag } from "../command.ts";

export default defineCommand({
  examples: [["wt chores --wait", "Return when no background work is left"]],
  flags: { wait: flag.switch("Also wait for work that other processes have begun") },
  async run({ flags, open }) {
    await runChores(await open({ upkeep: false }), findChore, flags);
  },
});
