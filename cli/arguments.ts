import { ROUTES } from "./routes.ts";

/** The command that runs when none is named, in a terminal. */
export const DEFAULT_COMMAND = "inventory";

export interface CommandLineParts {
  /** The words that name the command, whether or not there is such a command. */
  name: string;
  /** Everything else, with global flags from before the name moved to the front. */
  rest: string[];
}

const GLOBAL_VALUE_FLAG = /^(-C|-d|--directory|--database|--base-dir)$/;

/** Finds the command's name, so that only its module has to be loaded. */
export function splitCommandLine(argv: readonly string[]): CommandLineParts {
  let start = 0;
  while (argv[start]?.startsWith("-")) start += GLOBAL_VALUE_FLAG.test(argv[start]!) ? 2 : 1;
  const pair = argv.slice(start, start + 2).join(" ");
  const end = start + (Object.hasOwn(ROUTES, pair) ? 2 : 1);
  return {
    name: argv.slice(start, end).join(" "),
    rest: [...argv.slice(0, start), ...argv.slice(end)],
  };
}

/** The words before and after the first `--`. */
export function splitAtSeparator(words: readonly string[]): [string[], string[]] {
  const at = words.indexOf("--");
  return at < 0 ? [[...words], []] : [words.slice(0, at), words.slice(at + 1)];
}
