import { usageError } from "../../lib/errors.ts";
import { type StartedRacer, startRace } from "../../lib/operations/agents/race.ts";
import { startTask, type TaskOptions } from "../../lib/operations/agents/start_task.ts";
import { sessionName } from "../../lib/operations/agents/windows.ts";
import { shellQuote } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { printProvisioned, worktreeJson } from "../ui/checkout_result.ts";
import { planForeground, resolveAgent, runAgent } from "./foreground_agent.ts";
import { RACE_LIMIT } from "./race_limit.ts";

export interface Lineup {
  /** The agents' names, separated by commas. */
  agents?: string;
  /** How many worktrees each of them gets. */
  count?: number;
  headless: boolean;
}

/** `wt new` with an AI name, an agent in this terminal, or a race. Returns the exit code. */
export async function newWithAgents(
  invocation: Invocation,
  ws: Workspace,
  { agents: list, count = 1, headless }: Lineup,
  options: TaskOptions,
): Promise<number | undefined> {
  const names = list?.split(",").map((name) => name.trim()) ?? [];
  if (headless && names.length === 0) {
    throw usageError("--headless needs an agent", { hint: "Name one with --agent." });
  }
  if (names.length * count > RACE_LIMIT) {
    throw usageError(`A race has at most ${RACE_LIMIT} worktrees`, {
      hint: "Name fewer agents, or lower --count.",
    });
  }
  const each = await Promise.all(names.map((name) => resolveAgent(ws.context, name)));
  const agents = Array.from({ length: count }, () => each.length > 0 ? each : [undefined]).flat();
  if (agents.length > 1 || headless) {
    const racers = await startRace(ws, { ...options, agents, headless });
    printRace(invocation, ws, racers);
    return racers.find(({ exitCode }) => exitCode)?.exitCode;
  }
  const [agent] = agents;
  const launch = agent && planForeground(invocation, agent, options.task ?? "");
  const created = await startTask(ws, { ...options, agent });
  printProvisioned(invocation, ws, created);
  const { worktree } = created;
  return launch && await runAgent(invocation, ws, { ...worktree, worktree }, launch);
}

function printRace({ ui }: Invocation, ws: Workspace, racers: StartedRacer[]): void {
  const first = racers[0]!.worktree.name;
  const inWindows = racers.some(({ agent, log }) => agent && !log);
  const session = inWindows && !ws.context.env.TMUX ? sessionName(ws, first) : null;
  const entries = racers.map(({ worktree, ...rest }) => (
    { ...worktreeJson(ws, worktree), ...rest, session }
  ));
  ui.result(entries, () => racers.forEach(({ path }) => ui.printPath(path)));
  if (session) ui.tell(`Watch them: tmux attach -t ${shellQuote(session)}`);
  if (racers.length > 1) ui.tell(`Compare them: wt compare ${shellQuote(first)}`);
}
