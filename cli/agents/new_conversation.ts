import { startConversation } from "../../lib/operations/add_conversation.ts";
import { readyForAgent } from "../../lib/operations/agents/runs.ts";
import { locatePresent } from "../../lib/store/locate.ts";
import { projectPath } from "../../lib/store/ownership.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { moveShellTo } from "../ui/shell_directory.ts";
import { planForeground, resolveAgent, runAgent } from "./foreground_agent.ts";

/** `wt new --in` and `--here`. Returns the exit code of the agent, if there is one. */
export async function newConversation(
  invocation: Invocation,
  ws: Workspace,
  query: string | undefined,
  { task, title, agent, setup }: { task: string; title?: string; agent?: string; setup: boolean },
): Promise<number | undefined> {
  const { ui, context } = invocation;
  const launch = agent === undefined
    ? undefined
    : planForeground(invocation, await resolveAgent(context, agent), task);
  if (launch) await readyForAgent(ws, await locatePresent(ws, query), { setup });
  const { located, conversation } = await startConversation(ws, query, {
    request: task,
    title,
    agent,
  });
  const path = located.worktree ? projectPath(located.worktree) : located.path;
  ui.tell(`Added conversation ${conversation.id} to ${located.name}`);
  const result = { name: located.name, branch: located.branch, path, conversation };
  ui.result(result, () => ui.printPath(path));
  moveShellTo(invocation, path);
  return launch && await runAgent(invocation, ws, located, launch);
}
