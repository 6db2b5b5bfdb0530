import type { Context } from "../context.ts";
import { usageError } from "../errors.ts";
import type { CommandLine } from "../system/process.ts";
import { encode, formatBytes } from "../system/text.ts";
import type { Agent } from "./catalogue.ts";

/** One start of an agent, checked and ready. */
export interface Launch {
  agent: string;
  command: CommandLine;
  /** A prompt that the command line does not carry. */
  typed?: string;
}

const PLACEHOLDER = "{prompt}";

export function planLaunch(
  context: Context,
  agent: Agent,
  prompt: string,
  { headless = false }: { headless?: boolean } = {},
): Launch {
  const launch = { agent: agent.name, command: withPrompt(agent.command, "") };
  if (headless && !agent.oneShot) {
    throw usageError(`${agent.name} has no one-shot mode for --headless`, {
      hint: `Set one_shot under [agents.${agent.name}] in ${context.userSettingsPath}.`,
    });
  }
  if (prompt.trim() === "") {
    if (!headless) return launch;
    throw usageError("--headless needs a task", { hint: "Give one, or use --prompt-file." });
  }
  const template = headless ? agent.oneShot : agent.prompt;
  if (!template) return { ...launch, typed: requireTypeable(agent, prompt) };
  const command = [...launch.command, ...withPrompt(template, prompt)] as const;
  return { ...launch, command: requirePassable(context, command) };
}

export function takesPrompt(template: readonly string[]): boolean {
  return template.some((word) => word.includes(PLACEHOLDER));
}

/** Puts the prompt into a list of words, so that it cannot be read as a flag. */
export function withPrompt(template: readonly string[], prompt: string): CommandLine {
  const words: string[] = [];
  for (const word of template) {
    const filled = word.replaceAll(PLACEHOLDER, () => prompt);
    const looksLikeFlag = word === PLACEHOLDER && prompt.startsWith("-") && !words.includes("--");
    if (!looksLikeFlag) words.push(filled);
    else if (words.at(-1)?.startsWith("--")) words.push(`${words.pop()}=${filled}`);
    else words.push("--", filled);
  }
  return words as readonly string[] as CommandLine;
}

function requireTypeable(agent: Agent, prompt: string): string {
  if (!/[^\P{Cc}\t\r\n]/u.test(prompt)) return prompt;
  throw usageError(`The task has control characters, which ${agent.name} would take for keys`, {
    hint: "Remove them, or put the text in a file and name that file in the task.",
  });
}

function requirePassable(context: Context, command: CommandLine): CommandLine {
  const hint = "Put the details in a file, and name that file in the task.";
  if (command.some((word) => word.includes("\0"))) {
    throw usageError("The task has a NUL character, which no argument can carry", { hint });
  }
  // Linux limits each argument. macOS limits their sum, the environment included.
  const limit = Deno.build.os === "linux"
    ? (1 << 17) - 1
    : (1 << 20) - (1 << 14) - encode(JSON.stringify(context.env)).length;
  if (command.every((word) => encode(word).length <= limit)) return command;
  const size = formatBytes(limit);
  throw usageError(`The task is longer than the ${size} that an argument can carry here`, { hint });
}
