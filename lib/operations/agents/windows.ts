import { currentPane, onPane, openWindow, tmuxName } from "../../agents/tmux.ts";
import type { Environment } from "../../context.ts";
import { failure } from "../../errors.ts";
import { isHeldByAnother } from "../../journal/locks.ts";
import { type AgentRun, agentRunsIn } from "../../store/agent_runs.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { sleep } from "../../system/concurrency.ts";
import { exists, removeFile } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import { runLock } from "./notices.ts";
import type { AgentJob } from "./runs.ts";

/**
 * What the wt inside a tmux pane is to do. It comes in a private file, because a tmux server has an
 * environment of its own and parses what it is given. The reader deletes the file.
 */
export interface Handover {
  job: AgentJob;
  commonDir: string;
  databasePath: string;
  env: Environment;
  /** Set for a pane that stands in for the caller's terminal: the file for its last screen. */
  screenFile?: string;
}

const START_LIMIT_MS = 30_000;
const CLOSE_LIMIT_MS = 5000;

/** Writes the handover, and gives the command that carries it out. */
export function handOver(
  { context, repository: { commonDir } }: Workspace,
  job: AgentJob,
  screenFile?: string,
): { file: string; command: string[] } & Disposable {
  const { env, databasePath, self } = context;
  const handover: Handover = { job, commonDir, databasePath, env, screenFile };
  const file = Deno.makeTempFileSync({ prefix: "wt-agent-" });
  Deno.writeTextFileSync(file, JSON.stringify(handover));
  const command = [...self, "agent-pane", file];
  return { file, command, [Symbol.dispose]: () => removeFile(file) };
}

/** The tmux session that gets the windows of a race when wt runs outside tmux. */
export function sessionName(ws: Workspace, firstRacer: string): string {
  return tmuxName(`${ws.repository.name}-${firstRacer}`);
}

/** Returns once the agent is running in its window. */
export async function startInWindow(ws: Workspace, job: AgentJob, session: string): Promise<void> {
  using handover = handOver(ws, job);
  const name = `${job.agent}-${job.name}`;
  await openWindow(ws.context, { session, name, command: handover.command });
  if (await waitUntil(ws, () => !exists(handover.file), START_LIMIT_MS)) return;
  throw failure("tmux_failed", `The window for ${job.agent} did not start`, {
    hint: "Check that tmux can open windows, or use --headless.",
  });
}

/** The runs whose windows are still open, less the one that we are in, which is not ours to end. */
export function openWindows(ws: Workspace, worktree: Worktree): AgentRun[] {
  const here = currentPane(ws.context);
  return agentRunsIn(ws, worktree)
    .filter(({ pane }) => pane && (pane.id !== here?.id || pane.socket !== here.socket))
    .filter((run) => isHeldByAnother(ws, runLock(run)));
}

/** Closes the pane that wt opened, and gives its agent a moment to exit. */
export async function closeWindow(ws: Workspace, run: AgentRun): Promise<void> {
  const isClosed = () => !isHeldByAnother(ws, runLock(run));
  // A later tmux server reuses the pane's id. The lock shows that this one is still ours.
  if (isClosed()) return;
  await onPane(ws.context, run.pane!, ["kill-pane"]);
  await waitUntil(ws, isClosed, CLOSE_LIMIT_MS);
}

async function waitUntil(ws: Workspace, isDone: () => boolean, limitMs: number): Promise<boolean> {
  for (const deadline = Date.now() + limitMs; !isDone(); await sleep(20)) {
    ws.context.signal.throwIfAborted();
    if (Date.now() > deadline) return false;
  }
  return true;
}
