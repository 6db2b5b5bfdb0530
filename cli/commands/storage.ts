import {
  BUDGET_RANGE_MIB,
  type ProjectUsage,
  setStorageLimit,
  storageUsage,
} from "../../lib/operations/retirement/storage.ts";
import { formatBytes } from "../../lib/system/text.ts";
import { defineCommand, flag } from "../command.ts";
import { type Column, layoutTable } from "../ui/table.ts";

const COLUMNS: Column<ProjectUsage>[] = [
  { title: "PROJECT", cell: ({ name }) => name, shrinkTo: 20 },
  { title: "RETIREMENTS", cell: ({ retirements }) => `${retirements}` },
  { title: "SAVED", cell: ({ savedBytes }) => formatBytes(savedBytes) },
  { title: "SET ASIDE", cell: ({ setAsideBytes }) => formatBytes(setAsideBytes) },
  { title: "DELIVERED", cell: ({ deliveredBytes }) => formatBytes(deliveredBytes) },
  { title: "NOTES", cell: ({ missing }) => missing ? { text: "missing", style: "yellow" } : "" },
  { title: "REPOSITORY", cell: ({ repository }) => repository, shrinkTo: 16, dropOrder: 1 },
];

export default defineCommand({
  description: `Saved local files share one budget across all projects. Set-aside files lie in
their repository and do not count against it.`,
  examples: [
    ["wt storage", "See what retirements keep"],
    ["wt storage --limit 256", "Raise the budget to 256 MiB"],
  ],
  flags: { limit: flag.integer("MiB", "Set the budget, from 1 to 4096", BUDGET_RANGE_MIB) },
  async run({ flags, context, ui }) {
    if (flags.limit !== undefined) setStorageLimit(context, flags.limit);
    const usage = await storageUsage(context);
    if (ui.json) return ui.printJson(usage);
    const { usedBytes, limitBytes, projects } = usage;
    const share = Math.floor(100 * usedBytes / limitBytes);
    ui.print(`Saved files: ${formatBytes(usedBytes)} of ${formatBytes(limitBytes)} (${share}%)`);
    if (projects.length === 0) return;
    for (const line of await layoutTable(COLUMNS, projects, ui.screen?.columns)) ui.print(...line);
  },
});
