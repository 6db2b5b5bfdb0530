import { doctor } from "../../lib/operations/repair/checkup.ts";
import { defineCommand } from "../command.ts";
import { everyRepositoryFlag, printFinding } from "../ui/findings.ts";

export default defineCommand({
  description: `Completes or undoes interrupted operations, mends links after a move, retires
worktrees whose folder is gone, and rebuilds a lost or damaged database. It
exits with 1 if something is left that needs a person.`,
  examples: [["wt doctor", "Mend this repository"]],
  flags: { all: everyRepositoryFlag },
  async run({ context, flags, ui }) {
    const { mended, remaining } = await doctor(context, flags);
    ui.result({ ok: remaining.length === 0, mended, remaining }, () => {
      for (const finding of mended) printFinding(ui, "mended", "green", finding);
      for (const finding of remaining) printFinding(ui, "needs you", "red", finding);
      if (remaining.length === 0) ui.print("All is well.");
    });
    return remaining.length === 0 ? 0 : 1;
  },
});
