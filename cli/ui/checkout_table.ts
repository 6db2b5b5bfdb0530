import type { ListedCheckout } from "../../lib/operations/list.ts";
import { formatSpan } from "../../lib/system/text.ts";
import type { State } from "../../lib/worktrees/state.ts";
import type { Column } from "./table.ts";
import { firstLine, type Span, type Style } from "./text.ts";

const STATE_STYLES: Partial<Record<State, Style>> = {
  ready: "green",
  previewing: "cyan",
  "needs-setup": "yellow",
  "setting-up": "yellow",
  broken: "red",
  missing: "red",
  detached: "red",
  primary: "dim",
  external: "dim",
  spare: "dim",
  retired: "dim",
  discarded: "dim",
};

export function stateSpan({ state }: ListedCheckout): Span {
  return { text: state, style: STATE_STYLES[state] };
}

/** "3d" for three days. */
function shortAge(time: string): string {
  const [count, unit] = formatSpan(Date.now() - Date.parse(time)).split(" ");
  return `${count}${unit!.slice(0, unit!.startsWith("mo") ? 2 : 1)}`;
}

function distance({ ahead, behind }: ListedCheckout): string {
  return [ahead && `↑${ahead}`, behind && `↓${behind}`].filter(Boolean).join(" ");
}

/** The columns of `wt list`. Names get the room first, because they are what people type. */
export const CHECKOUT_COLUMNS: Column<ListedCheckout>[] = [
  {
    title: "  NAME",
    cell: ({ name, current }) => current ? { text: `* ${name}`, style: "bold" } : `  ${name}`,
    shrinkTo: 30,
  },
  { title: "BRANCH", cell: ({ branch }) => branch ?? "(detached)", shrinkTo: 10, dropOrder: 3 },
  { title: "STATE", cell: stateSpan },
  { title: "CHANGES", cell: ({ changes }) => changes ? `${changes}` : "", dropOrder: 6 },
  { title: "BASE", cell: distance, dropOrder: 5 },
  { title: "AGE", cell: ({ createdAt }) => createdAt ? shortAge(createdAt) : "", dropOrder: 2 },
  {
    title: "NOTES",
    cell: ({ notices }) => ({
      text: [...new Set(notices.flatMap(({ label }) => label ?? []))].join(", "),
      style: "yellow",
    }),
    shrinkTo: 18,
    dropOrder: 4,
  },
  {
    title: "TASK",
    cell: (row) => firstLine(row.title ?? row.task ?? ""),
    shrinkTo: 10,
    dropOrder: 1,
  },
];
