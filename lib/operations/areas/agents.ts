import { getNaming, type NamingStatus } from "../../store/namings.ts";
import type { Area } from "../area.ts";

/** What this area adds to each entry of `wt list --json`. */
export interface AgentsFacts {
  /** The agents that wt started there and that are still running. */
  agents: string[];
  /** The same for all the worktrees of one race. */
  race: string | null;
  naming: NamingStatus | null;
}

export const agentsArea: Area = {
  resumers: { rename: async () => (await import("../agents/rename.ts")).resumeRename },
  chores: { name: async () => (await import("../agents/naming.ts")).nameInBackground },
  async afterSetup(ws, worktree) {
    if (!getNaming(ws, worktree.id)?.suggestion) return;
    await (await import("../agents/apply_name.ts")).applySuggestion(ws, worktree);
  },
  async annotate(ws, rows) {
    const { annotateRow } = await import("../agents/notices.ts");
    for (const row of rows) annotateRow(ws, row);
  },
  async forget(ws, worktree) {
    (await import("../agents/upkeep.ts")).forgetAgents(ws, worktree);
  },
  findProblems: async (ws) => (await import("../agents/upkeep.ts")).findAgentProblems(ws),
};
