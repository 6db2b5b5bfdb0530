import { failure } from "../errors.ts";
import { resolveCommit } from "../git/refs.ts";
import { getConversation, updateConversation } from "../store/conversations.ts";
import { findCheckout, type Located, locatePresent, requirePresent } from "../store/locate.ts";
import { projectPath } from "../store/ownership.ts";
import { retirementsOf } from "../store/retirements.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { fetchInTurn, splitRemoteBranch } from "../worktrees/base.ts";
import { createForBranch, findBranch } from "./open_branch.ts";
import { locateConversation } from "./retirement/conversations.ts";

export interface OpenCheckoutOptions {
  /** Fetch before looking for the branch. */
  fetch?: boolean;
  /** false skips install and setup in a worktree that has to be made. */
  setup?: boolean;
}

export interface Opened {
  located: Located;
  /** The project's folder inside the checkout. */
  path: string;
  outcome: "found" | "created" | "restored";
}

/**
 * Finds the checkout with this name, branch, path or conversation id. A retired one is restored,
 * and an existing branch that has none gets one.
 */
export async function openCheckout(
  ws: Workspace,
  query?: string,
  { fetch, setup }: OpenCheckoutOptions = {},
): Promise<Opened> {
  if (query === undefined) return opened(await locatePresent(ws), "found");
  const conversation = getConversation(ws, query);
  if (conversation) {
    const result = await bringBack(ws, await locateConversation(ws, conversation), setup);
    updateConversation(ws, conversation, { archived: false });
    return result;
  }
  const existing = await findCheckout(ws, query);
  if (existing && !await hasOutgrown(ws, existing, query)) {
    return await bringBack(ws, existing, setup);
  }

  if (fetch) await fetchInTurn(ws, splitRemoteBranch(ws, query)?.remote ?? "origin");
  const branch = await findBranch(ws, query);
  if (!branch) {
    throw failure("not_found", `No worktree or branch is named "${query}"`, {
      hint: `Look on the remote with --fetch, or make it: \`wt new --branch ${
        shellQuote(query)
      }\`.`,
    });
  }
  const holder = await findCheckout(ws, branch.branch);
  if (holder?.checkout?.branch === branch.branch) return opened(requirePresent(holder), "found");
  const { worktree } = await createForBranch(ws, branch, { setup });
  return opened(await locatePresent(ws, worktree.name), "created");
}

async function bringBack(ws: Workspace, located: Located, setup?: boolean): Promise<Opened> {
  if (located.worktree?.lifecycle !== "retired") return opened(requirePresent(located), "found");
  const { mentionDelivery, restoreWorktree } = await import("./restore.ts");
  const { worktree } = await restoreWorktree(ws, located.worktree, { setup });
  mentionDelivery(ws, worktree);
  return opened(await locatePresent(ws, worktree.name), "restored");
}

/** Whether the query is only a retired worktree's branch, and that branch has moved on since. */
async function hasOutgrown(ws: Workspace, { name, branch, worktree }: Located, query: string) {
  if (worktree?.lifecycle !== "retired" || query === name || query !== branch) return false;
  const tip = await resolveCommit(ws.git, `refs/heads/${branch}`);
  return tip !== undefined && tip !== retirementsOf(ws, worktree)[0]?.head;
}

function opened(located: Located, outcome: Opened["outcome"]): Opened {
  return {
    located,
    path: located.worktree ? projectPath(located.worktree) : located.path,
    outcome,
  };
}
