import { askForName } from "../../agents/suggestion.ts";
import { step } from "../../context.ts";
import { describeError, failure } from "../../errors.ts";
import type { Chore } from "../../journal/chores.ts";
import { withLock } from "../../journal/locks.ts";
import { locateWorktree } from "../../store/locate.ts";
import {
  getNaming,
  isSettled,
  type Naming,
  namingsOfRequest,
  type NamingStatus,
  updateNaming,
} from "../../store/namings.ts";
import { refreshWorktree } from "../../store/ownership.ts";
import { getWorktree, type Worktree } from "../../store/worktrees.ts";
import { shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { applySuggestion } from "./apply_name.ts";
import { namingNotice } from "./notices.ts";

export interface NamingResult {
  worktree: Worktree;
  status: NamingStatus;
  /** Why the branch keeps its name. */
  reason: string | null;
}

export const nameInBackground: Chore<{ worktreeId: string }> = async (ws, { worktreeId }) => {
  const [worktree, naming] = [getWorktree(ws.store, worktreeId), getNaming(ws, worktreeId)];
  if (!naming || !worktree) return;
  if (naming.status === "pending" && worktree.lifecycle === "retired") {
    const reason = "the worktree was retired first";
    return updateNaming(ws, worktreeId, { status: "generation_failed", reason });
  }
  if (naming.status === "pending") await generate(ws, worktree, naming);
  await applySuggestion(ws, worktree);
};

/** Tries AI naming again, with the provider and the request that the worktree was made with. */
export async function retryNaming(ws: Workspace, query?: string): Promise<NamingResult> {
  const worktree = await locateWorktree(ws, query);
  const before = getNaming(ws, worktree.id);
  if (!before) {
    throw failure("no_naming_request", `No AI name was asked for when ${worktree.name} was made`, {
      hint: `Name it yourself: \`wt rename ${shellQuote(worktree.name)} <branch>\`.`,
    });
  }
  await step(ws.context, "Asking for a name", () => generate(ws, worktree, before));
  await applySuggestion(ws, worktree);
  const naming = getNaming(ws, worktree.id)!;
  const { status, reason } = naming;
  if (status === "generation_failed" || status === "git_failed") {
    const { code, message, hint } = namingNotice(worktree, naming)!;
    throw failure(code, message, { hint });
  }
  return { worktree: refreshWorktree(ws, worktree), status, reason };
}

/** Gets a suggestion, unless an attempt has ended since `seen` was read: that one is shared. */
function generate(ws: Workspace, { id, task }: Worktree, seen: Naming): Promise<void> {
  return withLock(ws, `task:naming-${seen.requestId}`, async (ws) => {
    const naming = getNaming(ws, id);
    if (!naming || naming.attempts > seen.attempts || naming.suggestion || isSettled(naming)) {
      return;
    }
    const attempts = naming.attempts + 1;
    try {
      const suggestion = namingsOfRequest(ws, naming.requestId)
        .find(({ suggestion }) => suggestion)?.suggestion ??
        await askForName(ws.context, naming.provider, task);
      updateNaming(ws, id, { attempts, suggestion, status: "suggested", reason: null });
    } catch (error) {
      ws.context.signal.throwIfAborted();
      const reason = describeError(error);
      updateNaming(ws, id, { attempts, status: "generation_failed", reason });
    }
  });
}
