import { type Compared, compareWorktrees } from "../../lib/operations/agents/compare.ts";
import { plural } from "../../lib/system/text.ts";
import { defineCommand, worktreeArgument } from "../command.ts";
import { type Column, layoutTable } from "../ui/table.ts";
import type { Terminal } from "../ui/terminal.ts";
import type { Span } from "../ui/text.ts";

const FILE_LIMIT = 30;

export default defineCommand({
  description: `One name stands for its whole race; several compare just those. Uncommitted
work counts. The command runs in each in turn, for at most 20 minutes.`,
  examples: [
    ["wt compare add-history-search", "See what each racer changed"],
    ["wt compare add-history-search -- npm test", "And whose tests pass"],
  ],
  args: [{ ...worktreeArgument, repeated: true }],
  trailing: "command",
  async run({ args, trailing: [program, ...words], ui, open }) {
    const command = program === undefined ? undefined : [program, ...words] as const;
    const entries = await compareWorktrees(await open(), args, { command });
    if (ui.json) return ui.printJson(entries);
    await printTable(ui, summaryColumns(entries), entries);
    await printFiles(ui, entries);
    for (const { name, error, trial } of entries) {
      if (error) ui.tell(`${name}: ${error}`);
      else if (trial && trial.exitCode !== 0) ui.tell(`Log of ${name}: ${trial.log}`);
    }
  },
});

function summaryColumns(entries: Compared[]): Column<Compared>[] {
  return [
    { title: "#", cell: (entry) => `${entries.indexOf(entry) + 1}` },
    { title: "NAME", cell: ({ name }) => name, shrinkTo: 16 },
    {
      title: "AGENT",
      cell: ({ agent, running }) => [agent, running && "(running)"].filter(Boolean).join(" "),
      dropOrder: 1,
    },
    { title: "FILES", cell: ({ files, error }) => error ? "?" : `${files.length}` },
    { title: "LINES", cell: (entry) => entry.error ? "?" : lineCounts(entry) },
    { title: "RESULT", cell: result },
    {
      title: "TIME",
      cell: ({ trial }) => trial ? `${(trial.milliseconds / 1000).toFixed(1)}s` : "",
    },
  ];
}

function lineCounts({ insertions, deletions }: Record<"insertions" | "deletions", number | null>) {
  return insertions === null ? "binary" : `+${insertions} -${deletions}`;
}

function result({ trial }: Compared): Span {
  if (!trial) return "";
  if (trial.timedOut) return { text: "timed out", style: "red" };
  return trial.exitCode === 0
    ? { text: "passed", style: "green" }
    : { text: `failed (${trial.exitCode})`, style: "red" };
}

/** One row per file, and one column per worktree. */
async function printFiles(ui: Terminal, entries: Compared[]): Promise<void> {
  const paths = [...new Set(entries.flatMap(({ files }) => files.map(({ path }) => path)))].sort();
  if (paths.length === 0) return;
  const columns = entries.map(({ files }, index): Column<string> => ({
    title: `#${index + 1}`,
    cell(wanted) {
      const file = files.find(({ path }) => path === wanted);
      return file ? lineCounts(file) : { text: "-", style: "dim" };
    },
  }));
  ui.print();
  const fileColumn = { title: "FILE", cell: (path: string) => path, shrinkTo: 12 };
  await printTable(ui, [fileColumn, ...columns], paths.slice(0, FILE_LIMIT));
  const more = paths.length - FILE_LIMIT;
  if (more > 0) ui.print(`and ${plural(more, "more file")}; --json lists them all`);
}

async function printTable<Row>(ui: Terminal, columns: Column<Row>[], rows: Row[]): Promise<void> {
  for (const line of await layoutTable(columns, rows, ui.screen?.columns)) ui.print(...line);
}
