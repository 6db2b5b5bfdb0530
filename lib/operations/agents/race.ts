import type { Agent } from "../../agents/catalogue.ts";
import { type Launch, planLaunch } from "../../agents/launch.ts";
import { requireTmux } from "../../agents/tmux.ts";
import { inform, step, warn } from "../../context.ts";
import { toWtError, usageError, WtError } from "../../errors.ts";
import { getRacer } from "../../store/racers.ts";
import { liveWorktrees, type Worktree } from "../../store/worktrees.ts";
import { startEarly } from "../../system/concurrency.ts";
import { newId } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Created } from "../create.ts";
import { agentLogPath, placeLaunch, runHeadless } from "./runs.ts";
import { startTask, type TaskOptions } from "./start_task.ts";
import { sessionName, startInWindow } from "./windows.ts";

export interface RaceOptions extends Omit<TaskOptions, "agent" | "race"> {
  /** One for each worktree. `undefined` starts nothing in it. */
  agents: readonly (Agent | undefined)[];
  /** Runs them one-shot and waits for them, instead of opening tmux windows. */
  headless?: boolean;
}

export interface StartedRacer extends Created {
  agent: string | null;
  /** Both are set for a headless run. */
  log?: string;
  exitCode?: number;
}

/** Makes one worktree per agent from the same commit, and starts each as soon as it is ready. */
export async function startRace(
  ws: Workspace,
  { agents, headless, ...options }: RaceOptions,
): Promise<StartedRacer[]> {
  const { context } = ws;
  if (agents.length > 1 && options.branch !== undefined) {
    throw usageError("--branch names one branch, and a race makes several", {
      hint: "Leave it out: the racers are named after the task.",
    });
  }
  const task = options.task ?? "";
  const launches = agents.map((agent) => agent && planLaunch(context, agent, task, { headless }));
  if (!headless && launches.some(Boolean)) requireTmux(context, "to give each racer a window");

  const race = agents.length > 1
    ? { id: newId(), agents: agents.flatMap((a) => a ?? []) }
    : undefined;
  const racers: StartedRacer[] = [];
  const running: Promise<void>[] = [];
  let stop: WtError | undefined;
  for (const [index, agent] of agents.entries()) {
    try {
      const base = racers[0]?.base ?? options.base;
      const created = await startTask(ws, { ...options, base, agent, race });
      const racer: StartedRacer = { ...created, agent: agent?.name ?? null };
      const launch = launches[index];
      if (launch && headless) running.push(startEarly(runOneShot(ws, racer, launch)));
      else if (launch) await runInWindow(ws, racer, launch, racers[0] ?? racer);
      racers.push(racer);
    } catch (error) {
      stop = stoppedAt(toWtError(error), agents, racers);
      if (running.length > 0) warn(context, stop.message);
      break;
    }
  }
  if (running.length > 0) {
    await step(context, "Waiting for the agents", () => Promise.allSettled(running));
  }
  if (stop) throw stop;
  await Promise.all(running);
  return racers;
}

async function runOneShot(ws: Workspace, racer: StartedRacer, launch: Launch): Promise<void> {
  const { worktree } = racer;
  racer.log = agentLogPath(ws, worktree);
  inform(ws.context, `Started ${launch.agent} in ${worktree.name}. Log: ${racer.log}`);
  const job = placeLaunch(ws, { ...worktree, worktree }, launch);
  racer.exitCode = await runHeadless(ws, job, racer.log);
  inform(ws.context, `${launch.agent} exited with ${racer.exitCode} in ${worktree.name}`);
}

async function runInWindow(ws: Workspace, { worktree }: Created, launch: Launch, first: Created) {
  const job = placeLaunch(ws, { ...worktree, worktree }, launch);
  await startInWindow(ws, job, sessionName(ws, first.worktree.name));
  inform(ws.context, `Started ${launch.agent} in ${worktree.name}, in a tmux window`);
}

function stoppedAt(
  error: WtError,
  agents: RaceOptions["agents"],
  started: StartedRacer[],
): WtError {
  if (agents.length === 1 || (started.length === 0 && error.kind !== "failed")) return error;
  const kept = started.map(({ worktree }) => worktree.name);
  const agent = agents[kept.length];
  const place = `racer ${kept.length + 1} of ${agents.length}${agent ? ` (${agent.name})` : ""}`;
  const kind = error.kind === "interrupted" ? error.kind : "failed";
  return new WtError(kind, error.code, `Stopped at ${place}: ${error.message}`, {
    evidence: [...error.evidence, ...kept.length > 0 ? [`Kept: ${kept.join(", ")}`] : []],
    hint: error.hint ?? undefined,
    details: { ...error.details, stoppedAt: kept.length + 1, kept },
    cause: error,
  });
}

/** The live worktrees of the race that a worktree is or was in, in their starting order. */
export function racersWith(ws: Workspace, { id }: Worktree): Worktree[] {
  const raceId = getRacer(ws, id)?.raceId;
  return raceId ? liveWorktrees(ws).filter(({ id }) => getRacer(ws, id)?.raceId === raceId) : [];
}
