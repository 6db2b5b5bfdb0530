import { basename } from "node:path";
import type { Context } from "../../lib/context.ts";
import { listPrivateGitDirs, registeredPath } from "../../lib/git/links.ts";
import type { Git } from "../../lib/git/git.ts";
import { nearbyCommonDir } from "../../lib/git/nearby.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Completion } from "../command.ts";

/** The names that fit. It opens no workspace, because Tab must be instant. */
export async function proposeNames(
  context: Context,
  kind: Completion,
  partial: string,
): Promise<string[]> {
  if (kind === "agent") return await agentLists(context, partial);
  const [commonDir, branches] = await Promise.all([
    nearbyCommonDir(context) ?? askGitForCommonDir(context),
    kind === "branch" ? branchNames(context) : [],
  ]);
  if (kind === "retired") return await retiredNames(context, commonDir);
  const folders = listPrivateGitDirs(commonDir).flatMap((gitDir) => registeredPath(gitDir) ?? []);
  // Spares, and checkouts being made or deleted, are hidden by a leading dot.
  const names = folders.map((path) => basename(path)).filter((name) => !name.startsWith("."));
  return [...new Set([...names.sort(), ...branches])];
}

async function gitHere(context: Context): Promise<Git> {
  return new (await import("../../lib/git/git.ts")).Git(context, context.cwd);
}

async function askGitForCommonDir(context: Context): Promise<string> {
  const { locateRepository } = await import("../../lib/git/repository.ts");
  return (await locateRepository(await gitHere(context))).commonDir;
}

async function branchNames(context: Context): Promise<string[]> {
  const { readRefs, shortRef } = await import("../../lib/git/refs.ts");
  const refs = await readRefs(await gitHere(context), ["refs/heads", "refs/remotes"]);
  return [...refs.values()].filter(({ target }) => !target).map(({ name }) => shortRef(name));
}

async function retiredNames(context: Context, commonDir: string): Promise<string[]> {
  const [{ repositoryIdAt }, { Store }, { retiredWorktrees }] = await Promise.all([
    import("../../lib/journal/identity.ts"),
    import("../../lib/store/store.ts"),
    import("../../lib/store/worktrees.ts"),
  ]);
  const repositoryId = repositoryIdAt(commonDir);
  if (!repositoryId) return [];
  using store = new Store(context.databasePath);
  return retiredWorktrees({ store, repositoryId } as Workspace).map(({ name }) => name);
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
