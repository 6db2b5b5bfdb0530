import { requestChore } from "../../journal/chores.ts";
import { deleteAgentRuns } from "../../store/agent_runs.ts";
import { deleteNaming, getNaming } from "../../store/namings.ts";
import { deleteRacer } from "../../store/racers.ts";
import { liveWorktrees, type Worktree } from "../../store/worktrees.ts";
import { listFolder } from "../../system/files.ts";
import { statePath, type Workspace } from "../../workspace.ts";
import type { Problem } from "../area.ts";

export function forgetAgents(ws: Workspace, { id }: Worktree): void {
  ws.store.transaction(() => {
    deleteAgentRuns(ws, id);
    deleteRacer(ws, id);
    deleteNaming(ws, id);
  });
}

/** Names that are due, but that no background work is left to bring. */
export function findAgentProblems(ws: Workspace): Problem[] {
  const chores = listFolder(statePath(ws, "chores")).map(({ name }) => name);
  return liveWorktrees(ws).filter(({ id, setup }) => {
    if (chores.some((name) => name.startsWith(`name-${id}.`))) return false;
    const status = getNaming(ws, id)?.status;
    return status === "pending" || (status === "suggested" && setup === "done");
  }).map(({ id, name }) => ({
    code: "naming_abandoned",
    subject: name,
    message: "Its AI name was asked for, and nothing is working on it.",
    mend: (ws) => Promise.resolve(requestChore(ws, "name", id, { worktreeId: id })),
  }));
}
