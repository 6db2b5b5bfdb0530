import { type HooksStatus, shownPath } from "../../lib/operations/history/hooks.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Terminal } from "./terminal.ts";

export function printHooks(ui: Terminal, ws: Workspace, { state, hooks }: HooksStatus): void {
  const shown = state === "installed"
    ? hooks
    : [...new Map(hooks.map((h) => [h.event, h])).values()];
  for (const { event, active, path, reason, manual } of shown) {
    const place = path ? shownPath(ws, path) : "in git's config";
    ui.print(
      event.padEnd(23),
      active ? { text: "active    ", style: "green" } : { text: "inactive  ", style: "yellow" },
      active ? place : reason!,
    );
    if (!manual) continue;
    ui.print(`  To run it, add this line to ${shownPath(ws, manual.file)}:`);
    ui.print(`  ${manual.line}`);
  }
  if (hooks.some(({ active }) => !active)) {
    ui.print("Without a hook, wt finds changes by comparing git with what it last saw.");
  }
  if (state !== "installed" || hooks.some(({ repairable }) => repairable)) {
    ui.tell({ text: "next: ", style: "cyan" }, "`wt hooks install` sets them up.");
  }
}
