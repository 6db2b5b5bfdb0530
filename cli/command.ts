import type { Context } from "../lib/context.ts";
import type { OpenOptions } from "../lib/operations/open_workspace.ts";
import type { Workspace } from "../lib/workspace.ts";
import type { Terminal } from "./ui/terminal.ts";

/** What a command is run with. */
export interface Invocation<Flags = object> {
  readonly flags: Flags;
  readonly args: string[];
  /** The words after `--`, for a command that declares `trailing`. */
  readonly trailing: string[];
  readonly context: Context;
  readonly ui: Terminal;
  /** Opens the repository, by default the current one. It is closed when the command ends. */
  open(options?: OpenOptions & { folder?: string }): Promise<Workspace>;
}

/** What the shell offers for a flag's value or an argument. */
export type Completion = "worktree" | "retired" | "branch" | "agent";

export interface Flag<Value = unknown> {
  kind: "switch" | "tristate" | "value" | "values";
  brief: string;
  placeholder?: string;
  short?: string;
  complete?: Completion;
  choices?: readonly string[];
  /** Throws an error whose message says what was expected. */
  parse?: (text: string) => unknown;
  /** Carries the type only. */
  readonly value?: [Value];
}

export interface Argument {
  name: string;
  brief: string;
  required?: boolean;
  /** Only for the last argument. */
  repeated?: boolean;
  complete?: Completion;
}

export type FlagValues<Flags> = {
  [Name in keyof Flags]: Flags[Name] extends Flag<infer Value> ? Value : never;
};

export interface Command<Flags extends Record<string, Flag> = Record<string, Flag>> {
  /** Shown after the one-line summary in the route table. Wrap it at 78 columns. */
  description?: string;
  examples: [command: string, effect: string][];
  args?: Argument[];
  /** In camel case: `dryRun` is typed as `--dry-run`. */
  flags?: Flags;
  /** A placeholder for the words after `--`, which then are not arguments. */
  trailing?: string;
  /** Returns the exit code, unless that is 0. Errors are thrown. */
  run(invocation: Invocation<FlagValues<Flags>>): Promise<number | void>;
}

export function defineCommand<Flags extends Record<string, Flag> = Record<never, Flag>>(
  command: Command<Flags>,
): Command {
  return command as Command;
}

type Extras = Pick<Flag, "short" | "complete">;

/** The kinds of flag. */
export const flag = {
  switch: (brief: string, extras?: Extras): Flag<boolean> => ({ kind: "switch", brief, ...extras }),

  /** `--name`, `--no-name` or neither. */
  tristate: (brief: string): Flag<boolean | undefined> => ({ kind: "tristate", brief }),

  text: (placeholder: string, brief: string, extras?: Extras): Flag<string | undefined> =>
    flag.parsed(placeholder, brief, String, extras),

  /** May be given several times. */
  texts: (placeholder: string, brief: string, extras?: Extras): Flag<string[]> => (
    { kind: "values", placeholder, brief, parse: String, ...extras }
  ),

  parsed: <Value>(
    placeholder: string,
    brief: string,
    parse: (text: string) => Value,
    extras?: Extras,
  ): Flag<Value | undefined> => ({ kind: "value", placeholder, brief, parse, ...extras }),

  integer: (
    placeholder: string,
    brief: string,
    { min = 1, max = Number.MAX_SAFE_INTEGER, ...extras }: { min?: number; max?: number } & Extras =
      {},
  ): Flag<number | undefined> =>
    flag.parsed(placeholder, brief, (text) => {
      const number = /^\d+$/.test(text) ? Number(text) : NaN;
      if (number >= min && number <= max) return number;
      const range = max === Number.MAX_SAFE_INTEGER ? `${min} or more` : `${min} to ${max}`;
      throw new Error(`expected a whole number, ${range}`);
    }, extras),

  choice: <const Choice extends string>(
    choices: readonly Choice[],
    brief: string,
  ): Flag<Choice | undefined> => ({ kind: "value", brief, choices }),
};

export const yesFlag: Flag<boolean> = flag.switch("Confirm without asking", { short: "y" });

export const worktreeArgument: Argument = {
  name: "name",
  brief: "A worktree's name, branch or path (default: the current one)",
  complete: "worktree",
};

export const GLOBAL_FLAGS = {
  json: flag.switch("Print the result as JSON"),
  directory: flag.text("dir", "Run as if started in this folder", { short: "C" }),
  database: flag.text("file", "Use this database (or set WT_DATABASE)", { short: "d" }),
  baseDir: flag.text("dir", "Put new worktrees in this folder"),
};
