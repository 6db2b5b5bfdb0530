import { type HooksStatus, shownPath } from "../../lib/operations/history/hooks.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Terminal } from "./terminal.ts";

export function printHooks(ui: Terminal, ws: Workspace, { state, hooks }: HooksStatus): void {
  // Checkouts with hooks folders of their own mostly have the same to say.
  const alike = Map.groupBy(hooks, ({ event, active, reason }) => `${event} ${active} ${reason}`);
  for (const [first, ...others] of alike.values()) {
    const { event, active, path, reason, manual } = first!;
    const place = path ? shownPath(ws, path) : "in git's config";
    ui.print(
      event.padEnd(23),
      active ? { text: "active    ", style: "green" } : { text: "inactive  ", style: "yellow" },
      active ? place : reason!,
      others.length > 0 ? ` (and in ${others.length} more)` : "",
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
