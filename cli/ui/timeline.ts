import { shortOid } from "../../lib/git/refs.ts";
import type { HistoryEvent } from "../../lib/operations/history/log.ts";
import { type Column, layoutTable } from "./table.ts";
import type { Terminal } from "./terminal.ts";
import type { Style } from "./text.ts";

const pad = (number: number) => `${number}`.padStart(2, "0");

function dayOf({ time }: HistoryEvent): string {
  const date = new Date(time);
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

function clockOf({ time }: HistoryEvent): string {
  const date = new Date(time);
  return `${pad(date.getHours())}:${pad(date.getMinutes())}`;
}

function styleOf({ kind }: HistoryEvent): Style | undefined {
  if (kind === "branch-deleted" || kind === "upstream-gone") return "yellow";
  return /^(checkout|branch-|upstream-)/.test(kind) ? undefined : "cyan";
}

/** The branch, and the checkout where its name says something more. */
function placeOf({ branch, worktree }: HistoryEvent): string {
  if (!worktree || branch === worktree) return branch ?? "";
  return `${branch ?? "(detached)"} in ${worktree}`;
}

function describe(event: HistoryEvent): string {
  const { kind, oldOid, newOid, oldBranch, upstream, oldUpstream, subject } = event;
  const oid = newOid ?? oldOid;
  const commit = [oid && shortOid(oid), subject].filter(Boolean).join(" ");
  switch (kind) {
    case "checkout":
      return !oldOid ? "new checkout" : event.branch && oldBranch ? `from ${oldBranch}` : commit;
    case "branch-renamed":
      return `from ${oldBranch}`;
    case "branch-deleted":
      return `was ${commit}`;
    case "upstream-changed":
      return upstream ? `tracks ${upstream}` : `stopped tracking ${oldUpstream}`;
    case "upstream-moved":
      return `${upstream} ${commit}`;
    case "upstream-gone":
      return upstream!;
    case "delete-branch":
      return `${event.deleted}, which was ${commit}`;
    default:
      return commit;
  }
}

const COLUMNS: Column<HistoryEvent>[] = [
  { title: "", cell: (event) => ({ text: `  ${clockOf(event)}`, style: "dim" }) },
  { title: "", cell: (event) => ({ text: event.kind, style: styleOf(event) }) },
  { title: "", cell: placeOf, shrinkTo: 24 },
  { title: "", cell: describe, shrinkTo: 20 },
];

/** One line for each event, in local time, under a heading for each day. */
export async function printTimeline(ui: Terminal, events: HistoryEvent[]): Promise<void> {
  const [, ...lines] = await layoutTable(COLUMNS, events, ui.screen?.columns);
  let day;
  for (const [index, event] of events.entries()) {
    if (day !== dayOf(event)) ui.print({ text: day = dayOf(event), style: "bold" });
    ui.print(...lines[index]!);
  }
}
