import { resolve } from "node:path";
import { proposeCompletions } from "../../deps/stricli.ts";
import type { Context } from "../../lib/context.ts";
import { splitCommandLine } from "../arguments.ts";
import { type Command, defineCommand } from "../command.ts";
import { buildParser } from "../parser.ts";
import { ROUTES } from "../routes.ts";
import grammar from "../shell/grammar.json" with { type: "json" };
import { printable } from "../ui/text.ts";

interface Proposal {
  completion: string;
  brief: string;
}

export default defineCommand({
  examples: [['wt complete -- open ""', "What the shell asks when Tab is pressed"]],
  trailing: "words",
  async run({ trailing, context, ui }) {
    const partial = trailing.at(-1) ?? "";
    const proposals = (await propose(context, trailing.slice(0, -1), partial))
      .filter(({ completion }) => completion.startsWith(partial));
    const lines = proposals.filter(({ completion }) => printable(completion) === completion)
      .map(({ completion, brief }) => `${completion}${brief && `\t${brief}`}\n`);
    ui.result(proposals, () => ui.write(lines.join("")));
  },
});

async function propose(context: Context, typed: string[], partial: string): Promise<Proposal[]> {
  const { name, rest } = splitCommandLine(typed[0] === "help" ? typed.slice(1) : typed);
  if (rest.includes("--")) return [];
  const wantsPath = /^(-C|-d|--directory|--database|--base-dir)$/.test(typed.at(-1) ?? "");
  if (wantsPath) return [];
  const commands = nextWords(name);
  if (!Object.hasOwn(grammar, name)) return commands;
  if (name === "shell-init" && rest.length === 0 && !partial.startsWith("-")) {
    return ["bash", "zsh", "fish"].map((completion) => ({ completion, brief: "" }));
  }
  const parser = buildParser(name, grammarOf(name), {
    async complete(kind, partial) {
      if (partial.startsWith("-")) return [];
      const { proposeNames } = await import("../shell/names.ts");
      return await proposeNames(asTyped(context, rest), kind, partial);
    },
  });
  const silent = { write() {} };
  const proposals = await proposeCompletions(parser, [...rest, partial], {
    process: { stdout: silent, stderr: silent },
  });
  const fitting = proposals.flatMap(({ kind, completion, brief }) => {
    if (kind === "argument:value") return { completion, brief: "" };
    return partial.startsWith("-") && /^--./.test(completion) ? { completion, brief } : [];
  });
  return [...rest.length === 0 ? commands : [], ...fitting];
}

/** A command as far as parsing goes. `deno task generate` writes the table. */
function grammarOf(name: string): Command {
  const { args, flags = {} } = grammar[name as keyof typeof grammar] as Partial<Command>;
  const lenient = Object.entries(flags).map(([name, flag]) => [name, { ...flag, parse: String }]);
  return { args, flags: Object.fromEntries(lenient) } as Command;
}

/** The words that can follow the start of a command's name. */
function nextWords(start: string): Proposal[] {
  const prefix = start && `${start} `;
  const words = new Map<string, string>();
  for (const [name, { summary, hidden }] of Object.entries(ROUTES)) {
    if (hidden || !name.startsWith(prefix)) continue;
    const [word, more] = name.slice(prefix.length).split(" ");
    if (!more || !words.has(word!)) words.set(word!, more ? "" : summary);
  }
  return [...words].map(([completion, brief]) => ({ completion, brief }));
}

/** The context that the line being completed would run in. */
function asTyped(context: Context, words: string[]): Context {
  const valueOf = (...flags: string[]) => words.find((_, at) => flags.includes(words[at - 1]!));
  const cwd = resolve(context.cwd, valueOf("-C", "--directory") ?? ".");
  const databasePath = resolve(cwd, valueOf("-d", "--database") ?? context.databasePath);
  return { ...context, cwd, databasePath };
}
