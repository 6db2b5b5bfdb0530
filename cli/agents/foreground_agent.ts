import { join } from "node:path";
import { type Agent, findAgent, requireInstalled } from "../../lib/agents/catalogue.ts";
import { type Launch, planLaunch } from "../../lib/agents/launch.ts";
import { requireTmux, tmuxCommand } from "../../lib/agents/tmux.ts";
import { loadUserSettings } from "../../lib/config/settings.ts";
import type { Context } from "../../lib/context.ts";
import {
  type AgentHome,
  type AgentJob,
  placeLaunch,
  superviseRun,
} from "../../lib/operations/agents/runs.ts";
import { handOver } from "../../lib/operations/agents/windows.ts";
import { agentRunsIn } from "../../lib/store/agent_runs.ts";
import { readText, removeTree } from "../../lib/system/files.ts";
import type { CommandLine } from "../../lib/system/process.ts";
import { nonEmptyLines } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { runInForeground } from "../ui/foreground.ts";
import type { Terminal } from "../ui/terminal.ts";

/** The installed agent of this name. */
export async function resolveAgent(context: Context, name: string): Promise<Agent> {
  return requireInstalled(context, findAgent(context, await loadUserSettings(context), name));
}

/** Checks all that can be known before there is a checkout. */
export function planForeground({ context, ui }: Invocation, agent: Agent, prompt: string): Launch {
  const launch = planLaunch(context, agent, prompt);
  if (launch.typed && hasScreen(ui)) requireTmux(context, `to type the task into ${agent.name}`);
  return launch;
}

/** Runs an agent in the user's terminal, and returns its exit code. */
export async function runAgent(
  { ui }: Invocation,
  ws: Workspace,
  home: AgentHome,
  launch: Launch,
): Promise<number> {
  const job = placeLaunch(ws, home, launch);
  if (job.typed && hasScreen(ui)) {
    await runInOwnTmux(ui, ws, job);
    return agentRunsIn(ws, home.worktree ?? home).find(({ id }) => id === job.id)?.exitCode ?? 1;
  }
  const command = job.typed ? job.command : withKeyboard(ui, job.command);
  const options = { ...job.options, input: job.typed && `${job.typed}\n` };
  return await superviseRun(
    ws,
    job,
    {},
    async (end) => end(await runInForeground(ui, ws.context, besideJson(ui, command), options)),
  );
}

/** Whether a person is watching, although stdin may have carried the prompt. */
function hasScreen(ui: Terminal): boolean {
  return ui.interactive || (ui.screen !== undefined && terminalDevice() !== undefined);
}

function terminalDevice(): string | undefined {
  // By its own name: tmux and macOS's kqueue both refuse /dev/tty.
  const { success, stdout } = new Deno.Command("/bin/sh", {
    args: ["-c", "tty <&2"],
    stderr: "inherit",
  }).outputSync();
  return success ? new TextDecoder().decode(stdout).trim() : undefined;
}

/** Gives a program the terminal as its stdin again, after a prompt came through a pipe. */
function withKeyboard(ui: Terminal, command: CommandLine): CommandLine {
  if (ui.interactive || !hasScreen(ui)) return command;
  return ["/bin/sh", "-c", 'exec "$@" <>"$0"', terminalDevice()!, ...command];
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
async function runInOwnTmux(ui: Terminal, ws: Workspace, job: AgentJob): Promise<void> {
  const folder = Deno.makeTempDirSync({ prefix: "wt-" });
  try {
    const screenFile = join(folder, "screen");
    using handover = handOver(ws, job, screenFile);
    const server = ["-f", "/dev/null", "-S", join(folder, "tmux")];
    const tmux = tmuxCommand(server, ["new-session", "--", ...handover.command], ...INVISIBLE_TMUX);
    const options = { cwd: "/", env: { TMUX: "" } };
    await runInForeground(ui, ws.context, besideJson(ui, withKeyboard(ui, tmux)), options);
    for (const line of nonEmptyLines(readText(screenFile) ?? "")) ui.tell(line.trimEnd());
  } finally {
    await removeTree(folder);
  }
}
