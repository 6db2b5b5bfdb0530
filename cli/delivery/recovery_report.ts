import { command } from "../../lib/delivery/machine.ts";
import type { RecoveryAction, RecoveryReport } from "../../lib/operations/delivery/recover.ts";
import { abridge } from "../../lib/system/text.ts";
import type { Terminal } from "../ui/terminal.ts";

export const RECOVERY_ACTIONS: Record<RecoveryAction, string> = {
  "undo": "Take the preview out, and keep your later work",
  "save": "Commit the task on the current HEAD; later edits stay",
  "hand-off": "Go on in a fresh worktree; the primary stays as it is",
};

const SITUATIONS: Record<RecoveryReport["situation"], string> = {
  nothing: "there is nothing to recover",
  previewing: "its preview is in order",
  detached: "the primary has changed since its preview",
  interrupted: "a write was interrupted, and could not be rolled back",
};

const FILE_STATES = {
  "as-written": "as wt wrote it",
  "as-before": "as it was before",
  "changed": "changed since",
};

export function printReport(ui: Terminal, report: RecoveryReport): void {
  const { name, situation, actions, blocked, evidence } = report;
  ui.print({ text: name, style: "bold" }, `: ${SITUATIONS[situation]}`);
  if (situation === "nothing") return;
  const changed = evidence.files.filter(({ now }) => now === "changed");
  for (const line of abridge(changed.map(({ path }) => `changed since: ${path}`))) {
    ui.print(`  ${line}`);
  }
  ui.print({ text: "Safe now", style: "bold" });
  const offers = [
    ...actions.map((action) => [action, RECOVERY_ACTIONS[action]]),
    ["evidence", "Print the commits, files and saved copies concerned"],
  ];
  for (const [flag, effect] of offers) {
    ui.print({ text: `  ${command(`recover --${flag}`, report).slice(1, -1)}`, style: "cyan" });
    ui.print(`      ${effect}`);
  }
  const refused = Object.entries(blocked).filter(([, why]) => why);
  if (refused.length > 0) ui.print({ text: "Not provably safe", style: "bold" });
  for (const [action, { message, paths = [] }] of refused) {
    ui.print(`  --${action}: ${message}`);
    for (const path of abridge(paths)) ui.print(`      ${path}`);
  }
}

export function printEvidence(ui: Terminal, report: RecoveryReport): void {
  printReport(ui, report);
  if (report.situation === "nothing") return;
  const { checkout, previewedOn, head, review, files } = report.evidence;
  const at = (where: typeof head) => where && `${where.commit} (${where.branch ?? "no branch"})`;
  const facts = {
    "Checkout": checkout ?? "gone",
    "Previewed on": at(previewedOn),
    "HEAD now": at(head),
    "Review": review && `${review.id} revision ${review.revision}`,
    "The delta": review && `git diff ${review.base} ${review.tree}`,
  };
  ui.print({ text: "Evidence", style: "bold" });
  for (const [label, value] of Object.entries(facts)) if (value) ui.print(`  ${label}: ${value}`);
  for (const { path, now, before, written } of files) {
    ui.print(`  ${path}: ${FILE_STATES[now]}`);
    ui.print(`    before:  ${before ?? "no such file"}`);
    ui.print(`    written: ${written ?? "deleted"}`);
  }
}
