import { isHeldByAnother, type LockName } from "../../journal/locks.ts";
import { type AgentRun, agentRunsIn } from "../../store/agent_runs.ts";
import type { ConversationHome } from "../../store/conversations.ts";
import { getNaming, type Naming } from "../../store/namings.ts";
import { getRacer } from "../../store/racers.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { exists } from "../../system/files.ts";
import { shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Notice, Row } from "../area.ts";

/** Held by the wt process that watches over a run, until it exits or its window closes. */
export function runLock({ id }: Pick<AgentRun, "id">): LockName {
  return `task:agent-${id}`;
}

function isRunning(ws: Workspace, run: AgentRun): boolean {
  return run.exitCode === null && isHeldByAnother(ws, runLock(run));
}

export function runningAgents(ws: Workspace, home: ConversationHome): string[] {
  return agentRunsIn(ws, home).filter((run) => isRunning(ws, run)).map(({ agent }) => agent);
}

export function annotateRow(ws: Workspace, { located, listed }: Row): void {
  const { worktree } = located;
  const agents = runningAgents(ws, worktree ?? located);
  const naming = worktree && getNaming(ws, worktree.id);
  listed.agents = agents;
  listed.race = (worktree && getRacer(ws, worktree.id)?.raceId) ?? null;
  listed.naming = naming?.status ?? null;
  for (const agent of agents) {
    const label = `${agent} running`;
    listed.notices.unshift({ code: "agent_running", label, message: `${agent} is working here.` });
  }
  if (worktree?.lifecycle !== "active") return;
  const notices = [headlessNotice(ws, worktree), naming && namingNotice(worktree, naming)];
  listed.notices.push(...notices.filter((notice) => notice !== undefined));
}

function headlessNotice(ws: Workspace, worktree: Worktree): Notice | undefined {
  const { agent, log, exitCode } = agentRunsIn(ws, worktree).at(-1) ?? {};
  if (!log || !exists(log)) return;
  if (!exitCode) return { code: "agent_log", message: `The output of ${agent} is in ${log}` };
  const message = `${agent} exited with ${exitCode}. Log: ${log}`;
  return { code: "agent_failed", label: `${agent} failed`, message };
}

export function namingNotice(worktree: Worktree, naming: Naming): Notice | undefined {
  const { status, reason, suggestion } = naming;
  const hint = `Run \`wt rename ${shellQuote(worktree.name)} --auto\` to try again.`;
  switch (status) {
    case "pending":
      return { code: "naming_pending", message: "A better name is being asked for." };
    case "suggested":
      return {
        code: "naming_waiting",
        message: `The branch becomes ${suggestion!.branch} once setup has succeeded.`,
      };
    case "generation_failed":
      return { code: "naming_generation_failed", message: `No AI name came: ${reason}`, hint };
    case "git_failed":
      return { code: "naming_git_failed", message: `Git could not rename: ${reason}`, hint };
  }
}
