import { warn } from "../../context.ts";
import { describeError } from "../../errors.ts";
import { hookMethod, hookStamp, readHookState } from "../../history/hook_state.ts";
import type { Worktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import type { Area } from "../area.ts";
import { catchUpWithGit, updateHistory, updateHistoryIfCheap } from "../history/catch_up.ts";

/** What this area adds to each entry of `wt list --json`. */
export interface HistoryFacts {
  /** The ref that the branch tracks, such as `origin/fix`. */
  upstream: string | null;
  /** A remote has the branch, as of the last fetch or push. */
  published: boolean;
  /** The ref that the branch tracks no longer exists. */
  gone: boolean;
  /** The worktree is not on its own branch. */
  switched: boolean;
}

const hooks = () => import("../history/hooks.ts");

export const historyArea: Area = {
  chores: { history: () => Promise.resolve(updateHistory) },

  catchUp: (ws) => orWarn(ws, "The history is not up to date", () => catchUpWithGit(ws)),

  afterCreate: (ws, { settings }, worktree) =>
    orWarn(ws, "The git hooks were not installed", async () => {
      const state = readHookState(ws);
      if (!(state?.wanted ?? settings.hooks.install)) return;
      if (state?.stamp !== hookStamp(ws)) return await (await hooks()).installHooksUnasked(ws);
      if (worktree?.setup !== "done") await fillOwnFolder(ws, worktree);
    }),

  // Husky makes a checkout's hooks folder during the install, also that of a restore.
  afterSetup: (ws, worktree) =>
    orWarn(ws, "The git hooks were not installed", () => fillOwnFolder(ws, worktree)),

  async annotate(ws, rows) {
    const { annotateBranches } = await import("../history/annotate.ts");
    await Promise.all([
      orWarn(ws, "Upstreams are not shown", () => annotateBranches(ws, rows)),
      orWarn(ws, "The history is not up to date", () => updateHistoryIfCheap(ws)),
    ]);
  },

  forget: async (ws, worktree) =>
    (await import("../../store/events.ts")).deleteEventsOf(ws, worktree),

  findProblems: async (ws) => (await import("../history/problems.ts")).findHistoryProblems(ws),
};

async function fillOwnFolder(ws: Workspace, worktree: Worktree | undefined): Promise<void> {
  const ownFolders = hookMethod(ws) === "files" && ws.repository.config.has("core.hookspath");
  if (!worktree || !ownFolders) return;
  const state = readHookState(ws);
  if (state?.wanted && state.stamp) await (await hooks()).installHooksIn(ws, worktree);
}

/** The history serves other commands, so a fault in it must not stop them. */
async function orWarn(ws: Workspace, effect: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    ws.context.signal.throwIfAborted();
    warn(ws.context, `${effect}: ${describeError(error)}`);
  }
}
