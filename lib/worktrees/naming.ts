import { join } from "node:path";
import { inform } from "../context.ts";
import { failure, usageError } from "../errors.ts";
import { remoteNames } from "../git/config.ts";
import { isValidBranchName, readRefs } from "../git/refs.ts";
import { worktreeNames } from "../store/worktrees.ts";
import { exists, parentsOf } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { firstFree, folderNameFor } from "./slug.ts";

/** Where a checkout goes and which branch it gets. Chosen under the repository lock. */
export interface Placement {
  name: string;
  path: string;
  /** `null` leaves HEAD detached. */
  branch: string | null;
  /** Make the branch at the starting commit, as opposed to checking out one that exists. */
  createBranch: boolean;
  upstream?: { remote: string; branch: string };
}

export async function requireValidBranchName(ws: Workspace, branch: string): Promise<void> {
  if (await isValidBranchName(ws.git, branch)) return;
  throw usageError(`"${branch}" is not a valid branch name`, {
    hint: "Avoid spaces, `..`, `~^:?*[\\`, a leading - and a trailing / or `.lock`.",
  });
}

/**
 * A test for names starting with `stem`: whether a local or remote branch has the name, or has it
 * as a folder. Case is ignored, as it is by macOS.
 */
export async function takenBranchNames(
  ws: Workspace,
  stem: string,
): Promise<(branch: string) => boolean> {
  const remotes = remoteNames(ws.repository.config).map((remote) => `refs/remotes/${remote}/`);
  const roots = ["refs/heads/", ...remotes];
  const refs = await readRefs(ws.git, roots.flatMap((at) => [`${at}${stem}*`, `${at}${stem}*/**`]));
  const taken = new Set([...refs.keys()].flatMap((ref) => {
    const branch = ref.slice(roots.find((at) => ref.startsWith(at))!.length).toLowerCase();
    return [branch, ...parentsOf(branch)];
  }));
  return (branch) => taken.has(branch.toLowerCase());
}

/** A test for whether a folder or another worktree, even a retired one, has the name. */
function takenFolderNames(ws: Workspace, baseDir: string): (name: string) => boolean {
  const names = new Set(worktreeNames(ws).map((name) => name.toLowerCase()));
  return (name) => names.has(name.toLowerCase()) || exists(join(baseDir, name));
}

/** A new branch and a folder named after a slug, numbered on if either is taken. */
export async function placeSlug(
  ws: Workspace,
  baseDir: string,
  slug: string,
  prefix: string,
): Promise<Placement> {
  const branchTaken = await takenBranchNames(ws, prefix + slug);
  const folderTaken = takenFolderNames(ws, baseDir);
  const name = firstFree(slug, (name) => branchTaken(prefix + name) || folderTaken(name));
  if (name !== slug) inform(ws.context, `${slug} is taken, so this one is ${name}`);
  return { name, path: join(baseDir, name), branch: prefix + name, createBranch: true };
}

/** A folder for a branch whose name is given. */
export function placeBranch(
  ws: Workspace,
  baseDir: string,
  branch: string,
): Pick<Placement, "name" | "path" | "branch"> {
  const wanted = folderNameFor(branch);
  const name = firstFree(wanted, takenFolderNames(ws, baseDir));
  if (name !== wanted) inform(ws.context, `${wanted} is taken, so the folder is ${name}`);
  return { name, path: join(baseDir, name), branch };
}

/** A new branch with exactly this name. */
export async function placeNewBranch(
  ws: Workspace,
  baseDir: string,
  branch: string,
): Promise<Placement> {
  if ((await takenBranchNames(ws, branch))(branch)) {
    throw failure("branch_exists", `The branch name ${branch} is taken, here or on a remote`, {
      hint: `Work on it with \`wt open ${shellQuote(branch)}\`, or choose another name.`,
    });
  }
  return { ...placeBranch(ws, baseDir, branch), createBranch: true };
}
