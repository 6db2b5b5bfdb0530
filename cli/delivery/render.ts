import type { Condition } from "../../lib/delivery/codes.ts";
import type { ChangedFile, DiffSummary } from "../../lib/git/diff.ts";
import { abridge, plural } from "../../lib/system/text.ts";
import type { Terminal } from "../ui/terminal.ts";
import type { Span } from "../ui/text.ts";

/** "3 files, +10 -2" */
export function describeSize({ files, insertions, deletions }: DiffSummary): string {
  return `${plural(files.length, "file")}, +${insertions} -${deletions}`;
}

/** One line for each file, up to `limit` lines. */
export function fileLines(files: readonly ChangedFile[], limit = Infinity): Span[][] {
  const shown = files.length > limit ? files.slice(0, limit - 1) : files;
  const lines = shown.map(({ path, status, from, insertions, deletions }): Span[] => [
    `  ${status[0]!.toUpperCase()} ${from === null ? "" : `${from} -> `}${path} `,
    ...insertions === null ? [{ text: " binary", style: "dim" } as const] : [
      { text: ` +${insertions}`, style: "green" } as const,
      { text: ` -${deletions}`, style: "red" } as const,
    ],
  ]);
  return shown === files ? lines : [...lines, [`  and ${files.length - shown.length} more`]];
}

export function tellCondition(
  ui: Terminal,
  { code, message, hint, paths = [] }: Condition,
  evidence: string[] = abridge(paths),
): void {
  ui.tell({ text: `${code}: `, style: "yellow" }, message);
  for (const line of evidence) ui.tell(`  ${line}`);
  tellNext(ui, hint);
}

export function tellNext(ui: Terminal, hint: string): void {
  ui.tell({ text: "next: ", style: "cyan" }, hint);
}
