import { loadProject } from "../../config/settings.ts";
import { step } from "../../context.ts";
import { command } from "../../delivery/machine.ts";
import { failure, refusal } from "../../errors.ts";
import { type CommitSettings, commitWithHooks, type NewCommit } from "../../git/committing.ts";
import { readHead } from "../../git/head.ts";
import { resolveCommit } from "../../git/refs.ts";
import { snapshotCheckout } from "../../git/snapshot.ts";
import { beginIntent, carryOut, type Resumer } from "../../journal/intents.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { encode, nonEmptyLines } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { baseDirFor } from "../../worktrees/base_dir.ts";
import { newStagingPath, removeStaged } from "../../worktrees/staging.ts";
import { provision } from "../provision.ts";
import { makeHookCheckout } from "./hook_checkout.ts";

export interface HookRun {
  /** The files as the hooks left them. */
  tree: string;
  /** The commit, if one was made and has those files. */
  commit?: string;
}

/**
 * Commits in a throwaway checkout of exactly that commit's files. Hooks stash and rewrite files,
 * which nobody's only copy should be open to.
 */
export async function runCommitHooks(
  ws: Workspace,
  worktree: Worktree,
  settings: CommitSettings,
  wanted: NewCommit,
): Promise<HookRun> {
  if (worktree.foreign) {
    throw refusal("foreign", `Commit hooks would run someone else's code in ${worktree.name}`, {
      hint: `Read it, then run ${command("setup", worktree)}.`,
    });
  }
  const project = await loadProject(ws, worktree.project);
  if (worktree.setup !== "done") await provision(ws, worktree, { project });
  const staged = newStagingPath(baseDirFor(ws, project.settings));
  const intent = beginIntent(ws, "commit-hooks", worktree.id, { staged });
  return await carryOut(ws, intent, removeHookCheckout, async () => {
    const git = ws.git.at(staged);
    await makeHookCheckout(ws, worktree, { root: staged, project, settings, wanted });
    const { ok, output } = await step(
      ws.context,
      "Running commit hooks",
      () => commitWithHooks(git, settings, wanted),
    );
    const [{ tree }, head, parent] = await Promise.all([
      snapshotCheckout(git, { trackedOnly: true }),
      readHead(git),
      resolveCommit(git, "HEAD^"),
    ]);
    const commit = ok && head?.tree === tree && parent === wanted.parent ? head.commit : undefined;
    if (!commit && tree === wanted.tree) {
      throw failure("commit_failed", "The repository's hooks or git rejected the commit", {
        evidence: nonEmptyLines(output).slice(-40),
        hint: "Nothing was delivered. Fix the cause, then finish again.",
      });
    }
    if (output) ws.context.report({ type: "output", bytes: encode(output) });
    await removeStaged(ws, staged);
    return { tree, commit };
  });
}

export const removeHookCheckout: Resumer<{ staged: string }> = (ws, { data }) =>
  removeStaged(ws, data.staged);
