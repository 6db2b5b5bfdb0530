import type { Context } from "../../lib/context.ts";
import { Git } from "../../lib/git/git.ts";
import { readRefs, shortRef } from "../../lib/git/refs.ts";
import { locateRepository } from "../../lib/git/repository.ts";
import { repositoryIdAt } from "../../lib/journal/identity.ts";
import { Store } from "../../lib/store/store.ts";
import { liveWorktrees, retiredWorktrees } from "../../lib/store/worktrees.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Completion } from "../command.ts";

/** The names that fit. It opens no workspace, because Tab must be instant. */
export async function proposeNames(
  context: Context,
  kind: Completion,
  partial: string,
): Promise<string[]> {
  if (kind === "agent") return await agentLists(context, partial);
  const git = new Git(context, context.cwd);
  const [{ commonDir }, refs] = await Promise.all([
    locateRepository(git),
    kind === "branch" ? readRefs(git, ["refs/heads", "refs/remotes"]) : undefined,
  ]);
  const branches = [...refs?.values() ?? []].filter(({ target }) => !target)
    .map(({ name }) => shortRef(name));
  const repositoryId = repositoryIdAt(commonDir);
  if (!repositoryId) return branches;
  using store = new Store(context.databasePath);
  const list = kind === "retired" ? retiredWorktrees : liveWorktrees;
  const names = list({ store, repositoryId } as Workspace).map(({ name }) => name);
  return [...new Set([...names, ...branches])];
}

/** Completes the last name of a list such as `claude,co`. */
async function agentLists(context: Context, partial: string): Promise<string[]> {
  const [{ agentNames }, { loadUserSettings }] = await Promise.all([
    import("../../lib/agents/catalogue.ts"),
    import("../../lib/config/settings.ts"),
  ]);
  const earlier = partial.slice(0, partial.lastIndexOf(",") + 1);
  return agentNames(await loadUserSettings(context)).map((name) => earlier + name);
}
