import { effectiveSettings } from "../../lib/operations/effective_settings.ts";
import { defineCommand, flag } from "../command.ts";

export default defineCommand({
  description: `A value comes from a flag, the project's worktree.toml, your config.toml or the
default, in that order. It also checks both files and .worktreeinclude.`,
  examples: [
    ["wt config", "See what is in effect here"],
    ["wt config --schema > worktree.schema.json", "Save the JSON Schema for your editor"],
  ],
  flags: { schema: flag.switch("Print the JSON Schema of worktree.toml") },
  async run({ flags, ui, open }) {
    if (flags.schema) {
      return ui.printJson(
        (await import("../../lib/config/json_schema.ts")).jsonSchemaFor("project"),
      );
    }
    const effective = await effectiveSettings(await open());
    if (ui.json) return ui.printJson(effective);
    const { files, settings, installs, untrusted, include } = effective;
    const fact = (label: string, text: string) =>
      ui.print({ text: label.padEnd(10), style: "dim" }, text);
    fact("project", files.project ?? "no worktree.toml");
    fact("user", files.user);
    fact("database", files.database);
    ui.print();
    for (const [key, { value, source }] of Object.entries(settings)) {
      fact(source, `${key} = ${value === null ? "(not set)" : JSON.stringify(value)}`);
    }
    ui.print();
    for (const command of installs) fact("installs", command);
    fact("includes", include?.path ?? "no .worktreeinclude");
    for (const pattern of include?.patterns ?? []) fact("", pattern);
    const warn = (message: string) => ui.report({ type: "warning", message });
    for (const fault of include?.faults ?? []) warn(`${include!.path}: ${fault}`);
    if (untrusted.length > 0) warn(`Not trusted yet: ${untrusted.join(", ")}. Run \`wt trust\`.`);
  },
});
