import { join } from "node:path";
import type { Project } from "../config/settings.ts";
import { type CommandKey, untrustedCommands, untrustedError } from "../config/trust.ts";
import { type Context, step } from "../context.ts";
import { failure } from "../errors.ts";
import { checkoutEnvironment } from "../store/environment.ts";
import { privatePath } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { type CommandLine, runLogged, type SpawnOptions } from "../system/process.ts";
import { formatSpan } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";

export const TIME_LIMIT_MS = 20 * 60_000;

export const SETUP_LOG = "wt-setup.log";

export interface JobOptions extends SpawnOptions {
  /** Which stage this is. It names the error code. */
  stage: CommandKey;
  label: string;
  log: string;
  timeoutMs?: number;
}

export function setupLogPath(ws: Workspace, worktree: Worktree): string {
  return privatePath(ws, worktree, SETUP_LOG);
}

/** Runs one install, setup or teardown command under the time limit, and throws if it fails. */
export async function runJob(
  context: Context,
  command: CommandLine,
  { stage, label, timeoutMs = TIME_LIMIT_MS, ...options }: JobOptions,
): Promise<void> {
  const { log } = options;
  Deno.writeTextFileSync(log, `$ ${label}\n`, { append: true, mode: 0o600 });
  const { code, timedOut } = await step(
    context,
    `Running ${label}`,
    () => runLogged(context, command, { ...options, timeoutMs }),
  );
  if (code === 0 && !timedOut) return;
  const outcome = timedOut ? `was ended after ${formatSpan(timeoutMs)}` : `exited with ${code}`;
  throw failure(`${stage}_failed`, `The ${stage} failed: \`${label}\` ${outcome}`, {
    evidence: [`Log: ${log}`],
    details: { log },
  });
}

/** Runs one of the project's own commands in its folder, if it has one. It must be trusted. */
export async function runProjectCommand(
  ws: Workspace,
  worktree: Worktree,
  project: Project,
  key: "setup" | "teardown",
): Promise<void> {
  const command = project.settings[key];
  if (command === undefined) return;
  if (untrustedCommands(ws, project, [key]).length > 0) throw untrustedError(project, [key]);
  await runJob(ws.context, ["/bin/sh", "-c", command], {
    stage: key,
    label: command,
    cwd: join(worktree.path, worktree.project),
    env: checkoutEnvironment(ws, worktree),
    log: setupLogPath(ws, worktree),
  });
}
