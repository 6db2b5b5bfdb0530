import { currentProject } from "../../config/settings.ts";
import { agentRunsIn } from "../../store/agent_runs.ts";
import { conversationsIn } from "../../store/conversations.ts";
import { isInPlace, projectPath } from "../../store/ownership.ts";
import { liveWorktrees } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { createWorktree } from "../create.ts";
import { readyForAgent, requireTrustedSetup } from "./runs.ts";

/** The folder for `claude --worktree <name>`. A name that it has used before leads back there. */
export async function worktreeForClaude(ws: Workspace, name: string): Promise<string> {
  const earlier = liveWorktrees(ws).find((worktree) =>
    name !== "" && worktree.task === name && isInPlace(ws, worktree) &&
    conversationsIn(ws, worktree)[0]?.agent === "claude" && agentRunsIn(ws, worktree).length === 0
  );
  if (earlier) {
    await readyForAgent(ws, { ...earlier, worktree: earlier }, { setup: true });
    return projectPath(earlier);
  }
  requireTrustedSetup(ws, await currentProject(ws));
  return (await createWorktree(ws, { task: name, agent: "claude" })).path;
}
