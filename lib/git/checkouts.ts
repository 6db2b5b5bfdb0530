import type { GitConfig } from "./config.ts";
import type { Git } from "./git.ts";
import { canonical } from "./links.ts";

/** A checkout as git lists it, whoever made it. */
export interface Checkout {
  path: string;
  /** `null` before the first commit. */
  head: string | null;
  branch: string | null;
  /** The reason for `git worktree lock`, which may be empty; `null` when not locked. */
  locked: string | null;
  /** Git cannot find the folder or its `.git` file. */
  prunable: boolean;
}

export async function listCheckouts(git: Git): Promise<Checkout[]> {
  const text = await git.text(["worktree", "list", "--porcelain", "-z"]);
  return text.split("\0\0").slice(0, -1).flatMap((record) => {
    const fields = new Map(
      record.split("\0").map((field) => {
        const [label, ...value] = field.split(" ");
        return [label, value.join(" ")];
      }),
    );
    if (fields.has("bare")) return [];
    return {
      path: canonical(fields.get("worktree")!),
      head: /[^0]/.test(fields.get("HEAD") ?? "") ? fields.get("HEAD")! : null,
      branch: fields.get("branch")?.replace(/^refs\/heads\//, "") ?? null,
      locked: fields.get("locked") ?? null,
      prunable: fields.has("prunable"),
    };
  });
}

/** Registers an empty, detached checkout. Needs the repository lock. */
export async function registerCheckout(git: Git, path: string, commit: string): Promise<void> {
  await git.withoutHooks().run([
    "worktree",
    "add",
    "--quiet",
    "--no-checkout",
    "--detach",
    path,
    commit,
  ]);
}

/** Writes a commit's files into a checkout that holds nobody's work. */
export async function writeCheckout(git: Git, commit: string, config: GitConfig): Promise<void> {
  const workers = { "checkout.workers": config.get("checkout.workers") ?? "0" };
  await git.withoutHooks().with({ config: workers })
    .run(["read-tree", "--reset", "-u", "--no-recurse-submodules", commit]);
}

/** Makes the index match HEAD, and leaves the files alone. */
export async function rebuildIndex(git: Git): Promise<void> {
  await git.withoutHooks().run(["read-tree", "HEAD"]);
}

/** Moves a detached HEAD to a commit whose files are already checked out. */
export async function detachHead(git: Git, commit: string): Promise<void> {
  await git.withoutHooks().run(["update-ref", "--no-deref", "HEAD", commit]);
}

/** Records that unchanged files are unchanged, so that later commands need not read them. */
export async function refreshIndex(git: Git): Promise<void> {
  await git.withoutHooks().run(["update-index", "-q", "--refresh"], { allow: [1] });
}

/** Puts HEAD on a new branch whose commit is already checked out. */
export async function attachHead(git: Git, branch: string): Promise<void> {
  await git.withoutHooks()
    .run(["symbolic-ref", "-m", `wt: start on ${branch}`, "HEAD", `refs/heads/${branch}`]);
}

/** Switches a clean checkout to a branch. Git refuses one in use elsewhere, even mid-rebase. */
export async function switchBranch(git: Git, branch: string): Promise<void> {
  await git.withoutHooks().run(["switch", "-q", "--no-guess", "--no-recurse-submodules", branch]);
}

/** Needs the repository lock, and a destination that does not exist. */
export async function moveCheckout(git: Git, from: string, to: string): Promise<void> {
  await git.run(["worktree", "move", from, to]);
}

/** Runs post-checkout as `git worktree add` would have. */
export async function runPostCheckoutHook(
  git: Git,
  commit: string,
): Promise<{ ok: boolean; output: string }> {
  const args = ["post-checkout", "--", "0".repeat(commit.length), commit, "1"];
  const result = await git.run(["hook", "run", "--ignore-missing", ...args], { allow: "any" });
  return { ok: result.code === 0, output: result.stdout + result.stderr };
}
