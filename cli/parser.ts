import {
  type Application,
  buildApplication,
  buildCommand,
  type CommandContext,
  run,
  text_en,
} from "../deps/stricli.ts";
import { usageError } from "../lib/errors.ts";
import { splitAtSeparator } from "./arguments.ts";
import { type Command, type Completion, type Flag, GLOBAL_FLAGS } from "./command.ts";

export interface Parsed {
  flags: Record<string, unknown>;
  args: string[];
  trailing: string[];
}

export interface ParserOptions {
  onParsed?: (flags: Record<string, unknown>, args: string[]) => void;
  complete?: (kind: Completion, partial: string) => Promise<string[]>;
}

/** Describes one command to stricli, which parses and completes its command line. */
export function buildParser(
  name: string,
  command: Command,
  { onParsed, complete }: ParserOptions,
): Application<CommandContext> {
  const proposer = (kind: Completion | undefined) =>
    kind && complete && ((partial: string) => complete(kind, partial));
  const flags: [string, Flag][] = Object.entries({ ...command.flags, ...GLOBAL_FLAGS });
  const args = (command.args ?? []).map(({ name, brief, required, complete }) => (
    {
      placeholder: name,
      brief,
      optional: !required,
      parse: String,
      proposeCompletions: proposer(complete),
    }
  ));
  const parameters = {
    flags: Object.fromEntries(flags.map(([name, flag]) => [
      name,
      { ...stricliFlag(flag), proposeCompletions: proposer(flag.complete) },
    ])),
    aliases: Object.fromEntries(flags.flatMap(([name, { short }]) => short ? [[short, name]] : [])),
    positional: command.args?.at(-1)?.repeated
      ? { kind: "array", parameter: args.at(-1), minimum: args.filter((a) => !a.optional).length }
      : { kind: "tuple", parameters: args },
  };
  const target = buildCommand<Record<string, unknown>, (string | undefined)[]>({
    func: (flags, ...args) => onParsed?.(flags, args.filter((arg) => arg !== undefined)),
    // Stricli's types derive parameters from a handler; ours derive the handler from them.
    parameters: parameters as never,
    docs: { brief: name },
  });
  return buildApplication(target, {
    name: `wt ${name}`,
    scanner: { caseStyle: "allow-kebab-for-camel", allowArgumentEscapeSequence: true },
    localization: { text: text_en },
  }, {});
}

function stricliFlag({ kind, brief, placeholder, choices, parse }: Flag): object {
  if (kind === "switch") return { kind: "boolean", brief, withNegated: false };
  if (kind === "tristate") return { kind: "boolean", brief, optional: true };
  if (choices) return { kind: "enum", brief, values: choices, optional: true };
  return { kind: "parsed", brief, placeholder, parse, optional: true, variadic: kind === "values" };
}

export async function parseCommandLine(
  name: string,
  command: Command,
  words: string[],
): Promise<Parsed> {
  const [own, after] = splitAtSeparator(words);
  // Stricli misreads `--flag=value` when the value is empty or has several lines.
  const inputs = own.flatMap((word) => /^(--[a-z-]+)=(|.*[\r\n].*)$/s.exec(word)?.slice(1) ?? word);
  if (!command.trailing && after.length > 0) inputs.push("--", ...after);

  let parsed: Parsed | undefined;
  const onParsed = (flags: Record<string, unknown>, args: string[]) => {
    parsed = { flags, args, trailing: command.trailing ? after : [] };
  };
  const complaints: string[] = [];
  const sink = { write: (text: string) => void complaints.push(text.trim()) };
  await run(buildParser(name, command, { onParsed }), inputs, {
    process: { stdout: sink, stderr: sink },
  });
  if (!parsed) {
    throw usageError(complaints[0] ?? "Wrong usage", {
      evidence: complaints.slice(1),
      hint: `See \`wt ${name} --help\`. Quote a text that has spaces.`,
    });
  }
  for (const [name, { kind }] of Object.entries(command.flags ?? {})) {
    if (kind === "values") parsed.flags[name] ??= [];
  }
  return parsed;
}
