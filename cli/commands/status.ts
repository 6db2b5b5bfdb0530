import { type CheckoutStatus, worktreeStatus } from "../../lib/operations/list.ts";
import { formatSpan, plural } from "../../lib/system/text.ts";
import { defineCommand, worktreeArgument } from "../command.ts";
import { stateSpan } from "../ui/checkout_table.ts";
import type { Terminal } from "../ui/terminal.ts";
import { firstLine, type Span } from "../ui/text.ts";

export default defineCommand({
  examples: [["wt status add-history-search", "See where a task stands, and what to do next"]],
  args: [worktreeArgument],
  async run({ args, ui, open }) {
    const status = await worktreeStatus(await open(), args[0]);
    ui.result(status, () => printStatus(ui, status));
  },
});

function printStatus(ui: Terminal, status: CheckoutStatus): void {
  const { base, ahead, behind, changes, createdAt, conversations, notices } = status;
  const facts: Record<string, Span | null> = {
    Title: status.title,
    Task: firstLine(status.task ?? ""),
    State: stateSpan(status),
    Branch: status.branch ?? "(detached)",
    Base: base && (ahead === null ? base : `${base} (${ahead} ahead, ${behind} behind)`),
    Changes: changes === null ? null : changes === 0 ? "none" : plural(changes, "path"),
    Path: status.path,
    Project: status.project,
    Ports: Object.entries(status.ports).map(([name, port]) => `${name}=${port}`).join(" "),
    Created: createdAt && `${formatSpan(Date.now() - Date.parse(createdAt))} ago`,
  };
  ui.print({ text: status.name, style: "bold" });
  for (const [label, value] of Object.entries(facts)) {
    if (value) ui.print({ text: `  ${label.padEnd(9)}`, style: "dim" }, value);
  }
  if (conversations.length > 0) ui.print({ text: "Conversations", style: "bold" });
  for (const { id, title, request, agent, archived, pinned } of conversations) {
    const marks = [agent, archived && "archived", pinned && "pinned"].filter(Boolean).join(", ");
    ui.print(`  ${id}  ${firstLine(title ?? request)}`, {
      text: marks && ` (${marks})`,
      style: "dim",
    });
  }
  for (const { code, message, hint } of notices) {
    ui.print({ text: `${code}: `, style: "yellow" }, message);
    if (hint) ui.print({ text: "  next: ", style: "cyan" }, hint);
  }
}
