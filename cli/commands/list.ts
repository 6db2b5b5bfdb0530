import { type ListedCheckout, listWorktrees } from "../../lib/operations/list.ts";
import { defineCommand, flag, type Invocation } from "../command.ts";
import { CHECKOUT_COLUMNS } from "../ui/checkout_table.ts";
import { layoutTable } from "../ui/table.ts";
import type { Terminal } from "../ui/terminal.ts";

export default defineCommand({
  description: `CHANGES counts changed and untracked paths. BASE shows the commits ahead of (↑)
and behind (↓) the branch that the task started from. * marks where you are.`,
  examples: [
    ["wt list", "See this repository's checkouts"],
    ["wt list --all --json", "Get every repository's, for a script"],
  ],
  flags: {
    all: flag.switch("Every known repository, with spares and retired worktrees", { short: "a" }),
    conflicts: flag.switch("Say which tasks would conflict with their base or each other"),
  },
  async run(invocation) {
    const { flags, ui } = invocation;
    if (flags.all) return await listEverything(invocation, flags);
    let sketch = Promise.resolve(0);
    const entries = await listWorktrees(await invocation.open(), {
      ...flags,
      onNames(entries) {
        // Lines that scroll off the screen could not be redrawn.
        if (!ui.json && entries.length + 2 < (ui.screen?.rows ?? 0)) {
          sketch = printTable(ui, entries);
        }
      },
    });
    const drawn = await sketch;
    if (drawn > 0) ui.write(`\x1b[${drawn}A\x1b[J`);
    if (ui.json) return ui.printJson(entries);
    await printTable(ui, entries);
    if (flags.conflicts) printConflicts(ui, entries);
  },
});

async function listEverything(
  { context, ui }: Invocation,
  options: { all: boolean; conflicts: boolean },
): Promise<void> {
  const { inEveryRepository, openIfRepository } = await import(
    "../../lib/operations/every_repository.ts"
  );
  using here = await openIfRepository(context);
  const groups = await inEveryRepository(context, (ws) => listWorktrees(ws, options));
  for (const entry of groups.flat()) {
    entry.current = entry.head !== null && entry.path === here?.repository.current;
  }
  if (ui.json) return ui.printJson(groups.flat());
  for (const [index, entries] of groups.filter((entries) => entries.length > 0).entries()) {
    if (index > 0) ui.print();
    ui.print({ text: entries[0]!.repository, style: "bold" });
    await printTable(ui, entries);
    if (options.conflicts) printConflicts(ui, entries);
  }
}

/** Returns how many lines it printed. */
async function printTable(ui: Terminal, entries: ListedCheckout[]): Promise<number> {
  const lines = await layoutTable(CHECKOUT_COLUMNS, entries, ui.screen?.columns);
  for (const line of lines) ui.print(...line);
  return lines.length;
}

function printConflicts(ui: Terminal, entries: ListedCheckout[]): void {
  const lines = entries.flatMap(({ name, notices }) =>
    notices.filter(({ code }) => code === "conflict").map(({ message }) => `${name}: ${message}`)
  );
  ui.print();
  for (const line of lines.length > 0 ? lines : ["No task would conflict."]) ui.print(line);
}
