import { type Agent, namingProvider } from "../../agents/catalogue.ts";
import { currentProject } from "../../config/settings.ts";
import { requestChore } from "../../journal/chores.ts";
import { putNaming } from "../../store/namings.ts";
import { addRacer } from "../../store/racers.ts";
import type { Workspace } from "../../workspace.ts";
import { type Created, type CreateOptions, createWorktree } from "../create.ts";
import { requireTrustedSetup } from "./runs.ts";

export interface TaskOptions extends Omit<CreateOptions, "agent" | "onCheckout"> {
  /** The agent that is about to start there. */
  agent?: Agent;
  /** The race that it is part of, and everyone in it. */
  race?: { id: string; agents: readonly Agent[] };
}

/**
 * `createWorktree`, with an AI name to follow where one is due. For an agent it refuses to begin
 * unless setup can run.
 */
export async function startTask(
  ws: Workspace,
  { agent, race, ...options }: TaskOptions,
): Promise<Created> {
  const project = await currentProject(ws);
  if (agent && options.setup !== false) requireTrustedSetup(ws, project);
  const provider = options.branch === undefined && options.task?.trim()
    ? namingProvider(ws.context, project.user, race?.agents ?? (agent ? [agent] : []))
    : undefined;
  return await createWorktree(ws, {
    ...options,
    agent: agent?.name,
    onCheckout(ws, { id: worktreeId, repositoryId, branch }) {
      if (race) addRacer(ws, { worktreeId, raceId: race.id, agent: agent?.name ?? null });
      if (!provider) return;
      putNaming(ws, {
        worktreeId,
        repositoryId,
        requestId: race?.id ?? worktreeId,
        provider,
        branch: branch!,
        prefix: project.settings.branch_prefix,
        status: "pending",
        attempts: 0,
        suggestion: null,
        reason: null,
      });
      requestChore(ws, "name", worktreeId, { worktreeId });
    },
  });
}
