import { commandHelp, mainHelp } from "../cli/help.ts";
import { commandGroups, ROUTES } from "../cli/routes.ts";
import { jsonSchemaFor } from "../lib/config/json_schema.ts";
import { completionGrammar } from "./completion_grammar.ts";

/** What each generated file should hold, by its path in the repository. */
export async function generatedFiles(): Promise<Record<string, string>> {
  const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
  return {
    "schema/worktree.schema.json": json(jsonSchemaFor("project")),
    "schema/config.schema.json": json(jsonSchemaFor("user")),
    "cli/shell/grammar.json": json(await completionGrammar()),
    "docs/commands.md": await commandReference(),
  };
}

async function commandReference(): Promise<string> {
  const block = (text: string) => `\`\`\`text\n${text}\`\`\``;
  const parts = [
    "# Commands",
    "`deno task generate` writes this page from wt's help.",
    block(mainHelp()),
  ];
  for (const [title, names] of commandGroups()) {
    parts.push(`## ${title}`);
    for (const name of names) {
      parts.push(`### wt ${name}`, block(commandHelp(name, (await ROUTES[name]!.load()).default)));
    }
  }
  return `${parts.join("\n\n")}\n`;
}
