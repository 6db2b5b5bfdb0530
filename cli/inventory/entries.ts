import { step } from "../../lib/context.ts";
import { retirementCandidates } from "../../lib/operations/retirement/candidates.ts";
import { listRetired } from "../../lib/operations/retirement/retired.ts";
import type { Blocker } from "../../lib/retirement/blockers.ts";
import type { Located } from "../../lib/store/locate.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import { formatSpan } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { pickOne } from "../ui/prompts.ts";
import { type Column, layoutTable } from "../ui/table.ts";
import type { Terminal } from "../ui/terminal.ts";
import { textOf } from "../ui/text.ts";

const STANDINGS = ["ready", "kept", "retired"] as const;

export interface Entry {
  worktree: Worktree;
  /** Absent for a retired one. */
  located?: Located;
  /** Ready to retire, kept by something, or retired. */
  standing: typeof STANDINGS[number];
  reason: string;
  blockers: Blocker[];
}

export async function listEntries(ws: Workspace): Promise<Entry[]> {
  const live = await step(ws.context, "Looking into the worktrees", () => retirementCandidates(ws));
  const entries = live.map(({ located, plan: { blockers } }): Entry => ({
    worktree: located.worktree!,
    located,
    standing: blockers.length === 0 ? "ready" : "kept",
    reason: blockers.map(({ message }) => message).join("; ") || "Nothing would be lost",
    blockers,
  }));
  const retired = listRetired(ws).map(({ worktree, retiredAt }): Entry => {
    const how =
      { delivered: "Finished, put away", discarded: "Discarded" }[worktree.delivery as string];
    const reason = `${how ?? "Put away"} ${formatSpan(Date.now() - retiredAt)} ago`;
    return { worktree, standing: "retired", reason, blockers: [] };
  });
  return STANDINGS.flatMap((wanted) =>
    [...entries, ...retired].filter(({ standing }) => standing === wanted)
  );
}

const COLUMNS: Column<Entry>[] = [
  { title: "", cell: ({ worktree }) => worktree.name, shrinkTo: 20 },
  { title: "", cell: ({ standing }) => standing },
  { title: "", cell: ({ reason }) => reason, shrinkTo: 28 },
];

/** What the prompt draws to the left of a choice, and keeps free to its right. */
const PROMPT_MARGIN = 15;

export async function pickEntry(
  ui: Terminal,
  project: string,
  entries: Entry[],
  hasOthers: boolean,
): Promise<Entry | "projects" | "done"> {
  const width = (Deno.consoleSize().columns || 80) - PROMPT_MARGIN;
  const [, ...lines] = await layoutTable(COLUMNS, entries, width);
  const counts = STANDINGS.flatMap((standing) => {
    const count = entries.filter((entry) => entry.standing === standing).length;
    return count > 0 ? `${count} ${standing === "ready" ? "ready to retire" : standing}` : [];
  });
  return await pickOne<Entry | "projects" | "done">(ui, `${project}: ${counts.join(", ")}`, [
    ...entries.map((value, index) => ({ value, label: lines[index]!.map(textOf).join("") })),
    ...hasOthers ? [{ value: "projects", label: "Another project" } as const] : [],
    { value: "done", label: "Quit" },
  ]);
}
