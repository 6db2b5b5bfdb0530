import { interruption, toWtError, usageError, type WtError } from "../lib/errors.ts";
import { VERSION } from "../lib/version.ts";
import { DEFAULT_COMMAND, splitAtSeparator, splitCommandLine } from "./arguments.ts";
import { commandsUnder, ROUTES } from "./routes.ts";
import { Terminal } from "./ui/terminal.ts";

const EXIT_CODES = { failed: 1, usage: 2, refused: 3, interrupted: 130 };

async function main(argv: string[]): Promise<number> {
  // `deno task` moves to wt's own folder, and says where it was typed.
  const fromTask = argv[0] === "--from-task";
  if (fromTask) Deno.chdir(Deno.env.get("INIT_CWD") ?? ".");
  const { name, rest } = splitCommandLine(fromTask ? argv.slice(1) : argv);
  const ui = new Terminal({ json: splitAtSeparator(rest)[0].includes("--json") });
  try {
    return await route(ui, name, rest) ?? 0;
  } catch (thrown) {
    const error = ui.signal.aborted && toWtError(thrown).kind !== "interrupted"
      ? interruption()
      : toWtError(thrown);
    if (ui.json) ui.printJson({ error });
    ui.tellError(error);
    if (Deno.env.get("WT_DEBUG")) console.error(thrown);
    return EXIT_CODES[error.kind];
  } finally {
    ui.close();
  }
}

async function route(ui: Terminal, typed: string, rest: string[]): Promise<number | void> {
  const given = (...flags: string[]) => splitAtSeparator(rest)[0].some((w) => flags.includes(w));
  if (typed === "help") return route(ui, splitCommandLine(rest).name, ["--help"]);
  if (typed === "" && given("-v", "--version")) {
    return ui.result({ version: VERSION }, () => ui.print(`wt ${VERSION}`));
  }
  const wantsHelp = given("-h", "--help");
  const name = typed || (ui.interactive && !wantsHelp ? DEFAULT_COMMAND : "");
  const target = Object.hasOwn(ROUTES, name) ? ROUTES[name] : undefined;
  if (target && !wantsHelp) {
    const [{ execute }, command] = await Promise.all([import("./execute.ts"), target.load()]);
    return await execute(ui, name, command.default, rest);
  }

  const { commandHelp, commandList, mainHelp } = await import("./help.ts");
  if (typed === "") return ui.write(mainHelp());
  const family = commandsUnder(name).filter((member) => member !== name);
  if (!wantsHelp || (!target && family.length === 0)) throw await unknownCommand(name, family);
  const help = target ? [commandHelp(name, (await target.load()).default)] : [];
  if (family.length > 0) help.push(`${commandList("Commands", family)}\n`);
  ui.write(help.join("\n"));
}

async function unknownCommand(name: string, family: string[]): Promise<WtError> {
  if (family.length > 0) {
    return usageError(`wt ${name} needs one of its commands`, {
      evidence: family.map((member) => `wt ${member}`),
      hint: `See \`wt ${name} --help\`.`,
    });
  }
  const { nearest } = await import("../lib/system/suggest.ts");
  const meant = nearest(name, Object.keys(ROUTES).filter((name) => !ROUTES[name]!.hidden));
  return usageError(`There is no command "${name}"`, {
    hint: `Did you mean \`wt ${meant}\`? \`wt --help\` lists them all.`,
  });
}

Deno.exit(await main(Deno.args));
