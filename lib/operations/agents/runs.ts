import type { Launch } from "../../agents/launch.ts";
import { loadProject, type Project } from "../../config/settings.ts";
import { untrustedCommands, untrustedError } from "../../config/trust.ts";
import { refusal, type WtError } from "../../errors.ts";
import { withLock } from "../../journal/locks.ts";
import {
  type AgentRun,
  agentRunsIn,
  checkoutKey,
  endAgentRun,
  putAgentRun,
} from "../../store/agent_runs.ts";
import { conversationsIn } from "../../store/conversations.ts";
import { checkoutEnvironment } from "../../store/environment.ts";
import type { Located } from "../../store/locate.ts";
import { privatePath, projectPath, refreshWorktree } from "../../store/ownership.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { runLogged, type SpawnOptions } from "../../system/process.ts";
import { newId, shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { provision } from "../provision.ts";
import { runLock } from "./notices.ts";

/** A launch, placed in a checkout. Plain data, so that another process can carry it out. */
export interface AgentJob extends Launch {
  id: string;
  /** The checkout's name. */
  name: string;
  checkout: string;
  options: SpawnOptions;
}

export type AgentHome = Pick<Located, "name" | "path" | "branch" | "worktree">;

export function placeLaunch(ws: Workspace, home: AgentHome, launch: Launch): AgentJob {
  const worktree = home.worktree && refreshWorktree(ws, home.worktree);
  const options = {
    cwd: worktree ? projectPath(worktree) : home.path,
    env: checkoutEnvironment(ws, worktree ?? home),
  };
  const checkout = checkoutKey(worktree ?? home);
  return { ...launch, id: newId(), name: home.name, checkout, options };
}

/** Shows the job as running while `work` does, and until it calls `end` with the exit code. */
export function superviseRun<T>(
  ws: Workspace,
  { id, checkout, agent }: AgentJob,
  { pane = null, log = null }: Partial<Pick<AgentRun, "pane" | "log">>,
  work: (end: (exitCode: number) => number) => Promise<T>,
): Promise<T> {
  return withLock(ws, runLock({ id }), (ws) => {
    const start = { repositoryId: ws.repositoryId, startedAt: Date.now(), exitCode: null };
    putAgentRun(ws, { id, checkout, agent, pane, log, ...start });
    return work((exitCode) => (endAgentRun(ws, id, exitCode), exitCode));
  });
}

export function agentLogPath(ws: Workspace, worktree: Worktree): string {
  return privatePath(ws, worktree, "wt-agent.log");
}

/** Runs a one-shot job with its output in a log, and returns its exit code. */
export function runHeadless(ws: Workspace, job: AgentJob, log: string): Promise<number> {
  const silent = { ...ws.context, report() {} };
  const options = { ...job.options, log, timeoutMs: Infinity };
  return superviseRun(
    ws,
    job,
    { log },
    async (end) => end((await runLogged(silent, job.command, options)).code),
  );
}

/** Agents obey the hooks and instructions of the checkout that they start in. */
export function foreignRefusal(name = "<name>"): WtError {
  return refusal("foreign", "An agent would run the hooks and settings of someone else's code", {
    hint: `Read the code first. After \`wt setup ${name}\`, use \`wt open ${name} --agent\`.`,
  });
}

/** Retries unfinished setup, unless `setup` is false. Throws if no agent should start there. */
export async function readyForAgent(
  ws: Workspace,
  { worktree }: AgentHome,
  { setup }: { setup: boolean },
): Promise<void> {
  if (worktree?.foreign) throw foreignRefusal(shellQuote(worktree.name));
  if (!worktree || !setup || worktree.setup === "done") return;
  const project = await loadProject(ws, worktree.project);
  requireTrustedSetup(ws, project);
  await provision(ws, worktree, { project });
}

export function requireTrustedSetup(ws: Workspace, project: Project): void {
  const untrusted = untrustedCommands(ws, project, ["install", "setup"]);
  if (untrusted.length > 0) throw untrustedError(project, untrusted);
}

/** The agent on record for a worktree that Claude Code asked for, and started in by itself. */
export const CLAUDE_HOOK = "claude --worktree";

/** The task of a worktree that was made for an agent which never got to start. */
export function undeliveredTask(ws: Workspace, { worktree }: AgentHome): string {
  if (!worktree || agentRunsIn(ws, worktree).length > 0) return "";
  const [first] = conversationsIn(ws, worktree);
  return first?.agent && first.agent !== CLAUDE_HOOK ? first.request : "";
}
