import type { Finding } from "../../lib/operations/repair/verify.ts";
import { flag } from "../command.ts";
import type { Terminal } from "./terminal.ts";
import type { Style } from "./text.ts";

export const everyRepositoryFlag = flag.switch("Cover every known repository", { short: "a" });

export function printFinding(ui: Terminal, label: string, style: Style, finding: Finding): void {
  ui.print({ text: `${label}: `, style }, `${finding.subject} (${finding.code})`);
  ui.print(`  ${label === "mended" ? "Was: " : ""}${finding.message}`);
  if (!finding.mendable && finding.hint) {
    ui.print({ text: "  next: ", style: "cyan" }, finding.hint);
  }
}
