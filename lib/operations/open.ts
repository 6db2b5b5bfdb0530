import { failure } from "../errors.ts";
import { findCheckout, type Located, locatePresent, requirePresent } from "../store/locate.ts";
import { projectPath } from "../store/ownership.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { fetchInTurn, splitRemoteBranch } from "../worktrees/base.ts";
import { createForBranch, findBranch } from "./open_branch.ts";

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

/** Finds the checkout with this name, branch or path, or makes one for an existing branch. */
export async function openCheckout(
  ws: Workspace,
  query?: string,
  { fetch, setup }: OpenCheckoutOptions = {},
): Promise<Opened> {
  if (query === undefined) return opened(await locatePresent(ws), "found");
  const existing = await findCheckout(ws, query);
  if (existing) return opened(requirePresent(existing), "found");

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

function opened(located: Located, outcome: Opened["outcome"]): Opened {
  return {
    located,
    path: located.worktree ? projectPath(located.worktree) : located.path,
    outcome,
  };
}
