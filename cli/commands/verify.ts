import { verify } from "../../lib/operations/repair/checkup.ts";
import { plural } from "../../lib/system/text.ts";
import { defineCommand } from "../command.ts";
import { everyRepositoryFlag, printFinding } from "../ui/findings.ts";

export default defineCommand({
  description: `Looks for missing folders, stale git metadata, missing .git files, branches that
differ from the record, unfinished operations and missing recovery data. It
exits with 1 if it finds any, and mends none.`,
  examples: [["wt verify", "Check this repository"]],
  flags: { all: everyRepositoryFlag },
  async run({ context, flags, ui }) {
    const problems = await verify(context, flags);
    ui.result({ ok: problems.length === 0, problems }, () => {
      for (const problem of problems) {
        if (problem.mendable) printFinding(ui, "wt doctor can mend", "yellow", problem);
        else printFinding(ui, "needs you", "red", problem);
      }
      ui.print(problems.length === 0 ? "All is well." : `${plural(problems.length, "problem")}.`);
    });
    return problems.length === 0 ? 0 : 1;
  },
});
