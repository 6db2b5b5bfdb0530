import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import type { Pane } from "../store/agent_runs.ts";
import { capture, type CommandLine, findProgram } from "../system/process.ts";
import { nonEmptyLines } from "../system/text.ts";

export function requireTmux(context: Context, purpose: string): void {
  if (findProgram(context, "tmux")) return;
  throw failure("missing_program", `wt needs tmux ${purpose}`, {
    hint: "Install tmux, or use --headless.",
  });
}

/** A tmux command line. tmux would end a command at any word whose last character is `;`. */
export function tmuxCommand(options: string[], ...commands: (readonly string[])[]): CommandLine {
  const escaped = commands.map((words) => words.map((word) => word.replace(/;$/, "\\;")));
  return ["tmux", ...options, ...escaped.flatMap((words) => [";", ...words]).slice(1)];
}

async function tmux(context: Context, command: CommandLine, input?: string): Promise<string> {
  // A server keeps the folder that it was started in, and must not hold on to a checkout.
  const { code, stdout, stderr } = await capture(context, command, { cwd: "/", input });
  if (code === 0) return stdout;
  throw failure("tmux_failed", `tmux failed with exit code ${code}`, {
    evidence: nonEmptyLines(stderr),
    hint: "Fix what tmux reports, or use --headless.",
  });
}

/** Runs a tmux command on a pane. */
export function onPane(context: Context, pane: Pane, [name, ...args]: CommandLine) {
  return tmux(context, tmuxCommand(["-S", pane.socket], [name, "-t", pane.id, ...args]));
}

/** The pane that this process was started in. */
export function currentPane({ env }: Context): Pane | undefined {
  const socket = env.TMUX?.replace(/,\d+,-?\d+$/, "");
  return socket && env.TMUX_PANE ? { socket, id: env.TMUX_PANE } : undefined;
}

/** Text that tmux neither expands nor reads as part of a target. */
export function tmuxName(text: string): string {
  return text.replace(/[^\p{L}\p{N}_-]+/gu, "-");
}

/** Opens a window in the user's session, or outside tmux in `session`, which is made if need be. */
export async function openWindow(
  context: Context,
  { session, name, command }: { session: string; name: string; command: readonly string[] },
): Promise<void> {
  const window = ["-d", "-n", tmuxName(name), "--", ...command];
  const run = (...words: string[]) => tmux(context, tmuxCommand([], words));
  if (context.env.TMUX) return void await run("new-window", ...window);
  const exists = await run("has-session", "-t", `=${session}`).then(() => true, () => false);
  await run(
    ...exists ? ["new-window", "-t", `=${session}:`] : ["new-session", "-s", session],
    ...window,
  );
}

/** Pastes text as a terminal would. It travels on stdin, where tmux does not parse it. */
export async function paste(context: Context, pane: Pane, text: string): Promise<void> {
  const buffer = ["-b", `wt${pane.id}`];
  const load = ["load-buffer", ...buffer, "-"];
  const put = ["paste-buffer", ...buffer, "-t", pane.id, "-d", "-p", "-r"];
  await tmux(context, tmuxCommand(["-S", pane.socket], load, put), text);
}
