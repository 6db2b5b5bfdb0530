import { step } from "../../context.ts";
import { failure, toWtError } from "../../errors.ts";
import type { DiffSummary } from "../../git/diff.ts";
import { TIME_LIMIT_MS } from "../../provision/commands.ts";
import { checkoutEnvironment } from "../../store/environment.ts";
import { locateWorktree } from "../../store/locate.ts";
import { privatePath, projectPath } from "../../store/ownership.ts";
import { getRacer } from "../../store/racers.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import { type CommandLine, runLogged } from "../../system/process.ts";
import { shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { summariseDelta } from "../delivery/diff.ts";
import { locateDelivered } from "../delivery/task.ts";
import { runningAgents } from "./notices.ts";
import { racersWith } from "./race.ts";

export interface Trial {
  exitCode: number;
  timedOut: boolean;
  milliseconds: number;
  log: string;
}

export interface Compared extends DiffSummary {
  name: string;
  branch: string | null;
  path: string;
  agent: string | null;
  /** An agent is still at work there, so the figures may change. */
  running: boolean;
  /** Why its change could not be read. The figures are then empty. */
  error: string | null;
  /** How the command went, if there was one. */
  trial: Trial | null;
}

/**
 * Sets worktrees side by side: those named, or with one name or none, all of its race.
 * `command` runs in each in turn, so that their times are fair.
 */
export async function compareWorktrees(
  ws: Workspace,
  queries: readonly string[],
  { command }: { command?: CommandLine } = {},
): Promise<Compared[]> {
  const worktrees = queries.length > 1
    ? await Promise.all(queries.map((query) => locateWorktree(ws, query)))
    : await raceOf(ws, queries[0]);
  // Measured first, so that what the command writes does not count.
  const entries = await mapConcurrently(worktrees, (worktree) => measure(ws, worktree));
  for (const [index, entry] of entries.entries()) {
    if (command && !entry.error) entry.trial = await runTrial(ws, worktrees[index]!, command);
  }
  return entries;
}

async function raceOf(ws: Workspace, query: string | undefined): Promise<Worktree[]> {
  const worktree = await locateDelivered(ws, query);
  const racers = racersWith(ws, worktree);
  if (racers.length > 0) return racers;
  throw failure("not_a_race", `${worktree.name} is not part of a race that is still there`, {
    hint: `Name what to compare it with: \`wt compare ${shellQuote(worktree.name)} <other>\`.`,
  });
}

async function measure(ws: Workspace, worktree: Worktree): Promise<Compared> {
  const { id, name, branch, path } = worktree;
  const running = runningAgents(ws, worktree).length > 0;
  const facts = {
    name,
    branch,
    path,
    agent: getRacer(ws, id)?.agent ?? null,
    running,
    trial: null,
  };
  try {
    await locateWorktree(ws, name);
    return { ...facts, ...await summariseDelta(ws, worktree), error: null };
  } catch (error) {
    ws.context.signal.throwIfAborted();
    return { ...facts, files: [], insertions: 0, deletions: 0, error: toWtError(error).message };
  }
}

function runTrial(ws: Workspace, worktree: Worktree, command: CommandLine): Promise<Trial> {
  return step(ws.context, `Running ${command[0]} in ${worktree.name}`, async () => {
    const log = privatePath(ws, worktree, "wt-compare.log");
    Deno.writeTextFileSync(log, "", { mode: 0o600 });
    const startedAt = performance.now();
    const { code, timedOut } = await runLogged({ ...ws.context, report() {} }, command, {
      cwd: projectPath(worktree),
      env: checkoutEnvironment(ws, worktree),
      log,
      timeoutMs: TIME_LIMIT_MS,
    });
    const milliseconds = Math.round(performance.now() - startedAt);
    return { exitCode: code, timedOut, milliseconds, log };
  });
}
