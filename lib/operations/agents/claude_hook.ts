import { currentProject } from "../../config/settings.ts";
import { refusal } from "../../errors.ts";
import { conversationsIn } from "../../store/conversations.ts";
import { locate } from "../../store/locate.ts";
import { isInPlace, projectPath } from "../../store/ownership.ts";
import { liveWorktrees } from "../../store/worktrees.ts";
import { realPath } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import { createWorktree } from "../create.ts";
import { releaseWorktree } from "../release.ts";
import type { RetirementResult } from "../retire.ts";
import { CLAUDE_HOOK, readyForAgent, requireTrustedSetup } from "./runs.ts";

/** The folder for `claude --worktree <name>`. A name that it has used before leads back there. */
export async function worktreeForClaude(ws: Workspace, name: string): Promise<string> {
  const earlier = liveWorktrees(ws).find((worktree) =>
    name !== "" && worktree.task === name && isInPlace(ws, worktree) &&
    conversationsIn(ws, worktree)[0]?.agent === CLAUDE_HOOK
  );
  if (earlier) {
    await readyForAgent(ws, { ...earlier, worktree: earlier }, { setup: true });
    return projectPath(earlier);
  }
  requireTrustedSetup(ws, await currentProject(ws));
  return (await createWorktree(ws, { task: name, agent: CLAUDE_HOOK })).path;
}

/** Releases the worktree whose folder Claude Code was given. */
export async function releaseForClaude(ws: Workspace, path: string): Promise<RetirementResult> {
  const { worktree } = await locate(ws, path);
  if (worktree && ![worktree.path, projectPath(worktree)].includes(realPath(path))) {
    throw refusal("not_ours", `${path} is only a folder inside the worktree ${worktree.name}`, {
      hint: "Remove it yourself, if it is not needed.",
    });
  }
  // The user is waiting for Claude Code to exit, and nobody could answer the prompts of a fetch.
  return await releaseWorktree(ws, path, { fetch: false });
}
