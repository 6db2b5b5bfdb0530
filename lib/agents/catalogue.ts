import type { SettingsFile } from "../config/schema.ts";
import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import type { NamingProvider } from "../store/namings.ts";
import { findProgram } from "../system/process.ts";
import { type AgentRecipe, BUILT_IN_AGENTS } from "./built_in.ts";

export interface Agent extends AgentRecipe {
  name: string;
}

export function agentNames(user: SettingsFile): string[] {
  return Object.keys({ ...BUILT_IN_AGENTS, ...user.agents });
}

/** An agent as the user's settings leave it. */
export function findAgent(context: Context, user: SettingsFile, name: string): Agent {
  if (!agentNames(user).includes(name)) {
    throw failure("unknown_agent", `There is no agent named "${name}"`, {
      evidence: [`Known: ${agentNames(user).join(", ")}`],
      hint: `Add your own under [agents.<name>] in ${context.userSettingsPath}.`,
    });
  }
  const [builtIn, own] = [BUILT_IN_AGENTS[name], user.agents?.[name]];
  return {
    name,
    command: own?.command ?? builtIn?.command ?? [name],
    prompt: own?.prompt ?? builtIn?.prompt,
    oneShot: own?.one_shot ?? builtIn?.oneShot,
    naming: own?.naming ? { command: own.naming } : builtIn?.naming,
  };
}

/** The agent with its program's full path, so that no checkout can supply another. */
export function requireInstalled(context: Context, agent: Agent): Agent {
  const [program, ...args] = agent.command;
  // Cursor's program has been renamed. Its old name is the less ambiguous one.
  const path = findProgram(context, program!) ??
    (program === "cursor-agent" ? findProgram(context, "agent") : undefined);
  if (path) return { ...agent, command: [path, ...args] };
  throw failure("missing_agent", `The agent ${agent.name} is not installed`, {
    evidence: [`${program} is not on PATH.`],
    hint: `Install it, or set its command under [agents.${agent.name}] in your config.toml.`,
  });
}

/** Who names a task: the `[naming]` settings, else the first of the agents in use that can. */
export function namingProvider(
  context: Context,
  user: SettingsFile,
  inUse: readonly Agent[],
): NamingProvider | undefined {
  const { enabled = true, agent, command } = user.naming ?? {};
  if (!enabled) return;
  if (command) return { command };
  if (!agent) return inUse.find(({ naming }) => naming)?.naming;
  const { naming } = findAgent(context, user, agent);
  if (naming) return naming;
  throw failure("invalid_settings", `wt cannot switch off the tools of ${agent} to name tasks`, {
    hint: `Name another agent under [naming] in ${context.userSettingsPath}.`,
  });
}
