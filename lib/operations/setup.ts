import { loadProject } from "../config/settings.ts";
import { untrustedCommands, untrustedError } from "../config/trust.ts";
import { refusal } from "../errors.ts";
import { updateWorktree } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { provision, type Provisioned } from "./provision.ts";

export interface SetupOptions {
  /** Runs install and setup although they have finished before. */
  again?: boolean;
  /** The user agreed to give a foreign worktree their local files and to run its code. */
  allowForeign?: boolean;
}

/** Adds newly included files, and runs install and setup unless they have finished. */
export async function setUpWorktree(
  ws: Workspace,
  worktree: Worktree,
  { again, allowForeign }: SetupOptions = {},
): Promise<Provisioned> {
  const project = await loadProject(ws, worktree.project);
  const untrusted = untrustedCommands(ws, project, ["install", "setup"]);
  if (untrusted.length > 0 && (again || worktree.setup !== "done")) {
    throw untrustedError(project, untrusted);
  }
  if (worktree.foreign) {
    if (!allowForeign) {
      throw refusal("foreign", `${worktree.name} holds someone else's code`, {
        hint: `Read it, then run \`wt setup ${shellQuote(worktree.name)}\`.`,
      });
    }
    updateWorktree(ws, worktree, { foreign: false });
  }
  return await provision(ws, worktree, { again, project });
}
