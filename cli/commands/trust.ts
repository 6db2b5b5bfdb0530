import { currentProject } from "../../lib/config/settings.ts";
import { projectCommands, trustProject, untrustedCommands } from "../../lib/config/trust.ts";
import { defineCommand, yesFlag } from "../command.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Trust covers the text of the install, setup and teardown commands, not the
scripts that they call. A changed command needs trusting again.`,
  examples: [["wt trust --yes", "Trust the current project's commands without a prompt"]],
  flags: { yes: yesFlag },
  async run({ flags, ui, open }) {
    const ws = await open();
    const project = await currentProject(ws);
    const commands = projectCommands(project);
    const changed = untrustedCommands(ws, project).length > 0;
    if (changed) {
      ui.tell(`${project.ownPath} asks to run:`);
      for (const [key, command] of Object.entries(commands)) {
        for (const line of command.trimEnd().split("\n")) {
          ui.tell({ text: `  ${key.padEnd(10)}`, style: "dim" }, line);
        }
      }
      await requireConsent(ui, { yes: flags.yes, question: "Let these commands run as you?" });
      trustProject(ws, project);
    }
    const any = Object.keys(commands).length > 0;
    ui.result(
      { project: project.folder, commands, trusted: true },
      () =>
        ui.tell(changed ? "Trusted" : any ? "Already trusted" : "There are no commands to trust"),
    );
  },
});
