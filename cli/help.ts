import { type Command, type Flag, GLOBAL_FLAGS } from "./command.ts";
import { commandGroups, ROUTES } from "./routes.ts";

const WIDTH = 80;

export function mainHelp(): string {
  return sections([
    "wt: git worktrees for many tasks at once, without losing work\n\nUsage: wt <command> [flags]",
    ...commandGroups().map(([title, names]) => commandList(title, names)),
    columns("Flags of every command", [
      ...flagRows(GLOBAL_FLAGS),
      ["-h, --help", "Show the help, with examples"],
      ["-v, --version", "Print the version"],
    ]),
    columns("A task from start to end", [
      ['wt new "add history search"', "Make a worktree that is ready to run"],
      ["wt preview add-history-search", "Try its changes in the primary checkout"],
      ["wt finish add-history-search", "Keep them as one commit, and clean up"],
    ]),
  ]);
}

export function commandList(title: string, names: string[]): string {
  return columns(title, names.map((name) => [name.padEnd(14), ROUTES[name]!.summary]));
}

export function commandHelp(name: string, command: Command): string {
  const args = command.args ?? [];
  const placeholders = args.map(({ name, required, repeated }) => {
    const text = repeated ? `${name}...` : name;
    return required ? `<${text}>` : `[${text}]`;
  });
  const trailing = command.trailing ? [`-- <${command.trailing}>`] : [];
  return sections([
    ROUTES[name]!.summary,
    ["Usage: wt", name, ...placeholders, "[flags]", ...trailing].join(" "),
    command.description ?? "",
    columns("Arguments", args.map(({ name, brief }) => [name, brief])),
    columns("Flags", flagRows(command.flags ?? {})),
    ["Examples", ...command.examples.map(([line, effect]) => `  # ${effect}\n  ${line}`)].join(
      "\n",
    ),
  ]);
}

function flagRows(flags: Record<string, Flag>): [string, string][] {
  return Object.entries(flags).map(([name, { kind, short, placeholder, choices, brief }]) => {
    const long = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const value = placeholder ?? choices?.join("|");
    const prefix = `${short ? `-${short}, ` : "    "}--${kind === "tristate" ? "[no-]" : ""}`;
    return [`${prefix}${long}${value ? ` <${value}>` : ""}`, brief];
  });
}

/** A titled list of terms, with their texts wrapped in a second column. */
function columns(title: string, rows: [term: string, text: string][]): string {
  if (rows.length === 0) return "";
  const indent = Math.min(33, Math.max(...rows.map(([term]) => term.length)) + 4);
  const chunks = new RegExp(`\\S(.{0,${WIDTH - indent - 1}}|\\S*)(?=\\s|$)`, "g");
  const lines = rows.map(([term, text]) => {
    const gap = `\n${" ".repeat(indent)}`;
    const head = term.length + 4 > indent ? `  ${term}${gap}` : `  ${term}`.padEnd(indent);
    return head + text.match(chunks)!.join(gap);
  });
  return [title, ...lines].join("\n");
}

function sections(parts: string[]): string {
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
