import { currentProject } from "../config/settings.ts";
import { untrustedCommands, untrustedError } from "../config/trust.ts";
import { refusal } from "../errors.ts";
import { listCheckouts } from "../git/checkouts.ts";
import { defaultBranch } from "../git/refs.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { fetchOrigin, resolveBase } from "../worktrees/base.ts";
import { isForeignBranch } from "../worktrees/foreign.ts";
import { requireValidBranchName } from "../worktrees/naming.ts";
import { createWorktree } from "./create.ts";
import { createForBranch, findBranch } from "./open_branch.ts";
import type { Provisioned } from "./provision.ts";

export interface AcquireOptions {
  /** A new branch, or an existing one that is checked out nowhere. Three words by default. */
  branch?: string;
  /** false skips fetching origin. */
  fetch?: boolean;
}

/** A worktree for a script: set up and nobody else's, or an error. */
export async function acquireWorktree(
  ws: Workspace,
  { branch, fetch = true }: AcquireOptions = {},
): Promise<Provisioned> {
  if (branch !== undefined) await requireValidBranchName(ws, branch);
  const project = await currentProject(ws);
  const untrusted = untrustedCommands(ws, project, ["install", "setup"]);
  if (untrusted.length > 0) throw untrustedError(project, untrusted);
  if (fetch) await fetchOrigin(ws);

  const existing = branch === undefined ? undefined : await findBranch(ws, branch);
  if (existing && isForeignBranch(ws, existing.branch)) {
    throw refusal("foreign", `${existing.branch} holds someone else's code`, {
      hint: `Read it with \`wt open ${shellQuote(existing.branch)}\`, then run \`wt setup\`.`,
    });
  }
  if (existing) {
    const holder = (await listCheckouts(ws.git)).find(({ branch }) => branch === existing.branch);
    if (!holder) return await createForBranch(ws, existing, { operation: "acquire" });
    throw refusal("branch_in_use", `${existing.branch} is checked out at ${holder.path}`, {
      hint: `Choose another branch, or go there with \`wt open ${shellQuote(existing.branch)}\`.`,
    });
  }
  const configured = project.settings.base ?? (await defaultBranch(ws.git, ws.repository))?.ref;
  const base = await resolveBase(ws, { configured, fetch: false });
  return await createWorktree(ws, { branch, base, operation: "acquire" });
}
