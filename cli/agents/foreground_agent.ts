import { join } from "node:path";
import { type Agent, findAgent, requireInstalled } from "../../lib/agents/catalogue.ts";
import { type Launch, planLaunch } from "../../lib/agents/launch.ts";
import { requireTmux, tmuxCommand } from "../../lib/agents/tmux.ts";
import { loadUserSettings } from "../../lib/config/settings.ts";
import type { Context } from "../../lib/context.ts";
import { failure } from "../../lib/errors.ts";
import {
  type AgentHome,
  type AgentJob,
  placeLaunch,
  superviseRun,
} from "../../lib/operations/agents/runs.ts";
import { handOver } from "../../lib/operations/agents/windows.ts";
import { agentRunsIn } from "../../lib/store/agent_runs.ts";
import { readText, removeTree } from "../../lib/system/files.ts";
import type { CommandLine, SpawnOptions } from "../../lib/system/process.ts";
import { decode, nonEmptyLines } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { runInForeground } from "../ui/foreground.ts";
import type { Terminal } from "../ui/terminal.ts";

/** The installed agent of this name. */
export async function resolveAgent(context: Context, name: string): Promise<Agent> {
  return requireInstalled(context, findAgent(context, await loadUserSettings(context), name));
}

/** Checks all that can be known before there is a checkout. */
export function planForeground(invocation: Invocation, agent: Agent, prompt: string): Launch {
  const { context, ui } = invocation;
  const launch = planLaunch(context, agent, prompt);
  if (launch.typed && (ui.interactive || keyboardAfterPipe(invocation))) {
    requireTmux(context, `to type the task into ${agent.name}`);
  }
  return launch;
}

/** Runs an agent in the user's terminal, and returns its exit code. */
export async function runAgent(
  invocation: Invocation,
  ws: Workspace,
  home: AgentHome,
  launch: Launch,
): Promise<number> {
  const { ui } = invocation;
  const job = placeLaunch(ws, home, launch);
  const keyboard = keyboardAfterPipe(invocation);
  const run: Runner = (command, options) =>
    runInForeground(ui, ws.context, besideJson(ui, withStdin(keyboard, command)), options);
  if (job.typed && (ui.interactive || keyboard)) {
    await runInOwnTmux(ui, ws, job, run);
    const started = agentRunsIn(ws, home.worktree ?? home).find(({ id }) => id === job.id);
    if (started) return started.exitCode ?? 1;
    throw failure("tmux_failed", `${job.agent} did not start inside tmux`, {
      hint: "Check that tmux works in this terminal, then use `wt open <name> --agent`.",
    });
  }
  const options = { ...job.options, input: job.typed && `${job.typed}\n` };
  return await superviseRun(ws, job, {}, async (end) => end(await run(job.command, options)));
}

type Runner = (command: CommandLine, options: SpawnOptions & { input?: string }) => Promise<number>;

/** The terminal's device, if the prompt has used up stdin while a person is watching. */
function keyboardAfterPipe({ flags, ui }: Invocation<{ promptFile?: string }>): string | undefined {
  if (flags.promptFile !== "-" || ui.interactive || !ui.screen) return;
  // By its own name, because tmux refuses /dev/tty.
  const tty = new Deno.Command("/bin/sh", { args: ["-c", "tty <&2"], stderr: "inherit" });
  const { success, stdout } = tty.outputSync();
  return success ? decode(stdout).trim() : undefined;
}

function withStdin(device: string | undefined, command: CommandLine): CommandLine {
  return device ? ["/bin/sh", "-c", 'exec "$@" <>"$0"', device, ...command] : command;
}

/** Under --json, sends the output of a program to stderr. */
export function besideJson(ui: Terminal, command: CommandLine): CommandLine {
  return ui.json ? ["/bin/sh", "-c", 'exec "$@" >&2', "wt", ...command] : command;
}

const INVISIBLE_TMUX = [
  ["status", "off"],
  ["prefix", "None"],
  ["escape-time", "10"],
  ["mouse", "on"],
  ["destroy-unattached", "on"],
].map((option) => ["set-option", "-g", ...option]);

/**
 * Typing needs a terminal that wt controls. One of its own, even inside tmux: there, text that a
 * dying agent leaves unread would go to the user's shell.
 */
async function runInOwnTmux(
  ui: Terminal,
  ws: Workspace,
  job: AgentJob,
  run: Runner,
): Promise<void> {
  const folder = Deno.makeTempDirSync({ prefix: "wt-" });
  try {
    const screenFile = join(folder, "screen");
    using handover = handOver(ws, job, screenFile);
    const server = ["-f", "/dev/null", "-S", join(folder, "tmux")];
    const tmux = tmuxCommand(server, ["new-session", "--", ...handover.command], ...INVISIBLE_TMUX);
    await run(tmux, { cwd: "/", env: { TMUX: "" } });
    for (const line of nonEmptyLines(readText(screenFile) ?? "")) ui.tell(line.trimEnd());
  } finally {
    await removeTree(folder);
  }
}
