import { join, relative, resolve } from "node:path";
import { failure } from "../errors.ts";
import { realPath, unlessMissing } from "../system/files.ts";
import { scratchFolder } from "../system/scratch_folder.ts";
import { nonEmptyLines } from "../system/text.ts";
import { type GitConfig, isEnabled, readGitConfig } from "./config.ts";
import { type Git, gitFailure } from "./git.ts";
import { hooksFolder } from "./hooks.ts";

export interface NewCommit {
  tree: string;
  parent: string;
  message: string;
}

/** How a checkout commits. */
export interface CommitSettings {
  checkout: string;
  config: GitConfig;
  signs: boolean;
  hooksFolder: string;
  /** The same folder as a relative path, if it lies among the checkout's files. */
  hooksInCheckout: string | undefined;
  hasHooks: boolean;
}

const COMMIT_HOOKS = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];

/** All of the hook that `git lfs install` writes. It only sets modes in the checkout it runs in. */
const LFS_HOOK = /^#!.*\ncommand -v git-lfs .*\ngit lfs post-commit "\$@"\s*$/;

/** `git` runs at a checkout's root. Hooks that only the checkout `sibling` has count too. */
export async function readCommitSettings(git: Git, sibling?: string): Promise<CommitSettings> {
  const [config, folder, events] = await Promise.all([
    readGitConfig(git),
    hooksFolder(git),
    git.lines(["config", "--get-regexp", "^hook\\..*\\.event$"], { allow: [1] }),
  ]);
  const path = relative(git.cwd, realPath(folder));
  const hooksInCheckout = /^(\.\.|\.git|)(\/|$)/.test(path) ? undefined : path;
  const folders = [folder, ...sibling && hooksInCheckout ? [join(sibling, hooksInCheckout)] : []];
  const hasHooks = COMMIT_HOOKS.some((hook) =>
    events.some((line) => line.endsWith(` ${hook}`)) ||
    folders.some((folder) => isWorthRunning(join(folder, hook)))
  );
  const signs = isEnabled(config, "commit.gpgsign");
  return { checkout: git.cwd, config, signs, hooksFolder: folder, hooksInCheckout, hasHooks };
}

function isWorthRunning(hook: string): boolean {
  const info = unlessMissing(() => Deno.statSync(hook));
  if (!info?.isFile || (info.mode! & 0o111) === 0) return false;
  return !LFS_HOOK.test(Deno.readTextFileSync(hook));
}

/** Makes a commit with the user's identity and signature. No hook runs, and no ref moves. */
export async function createCommit(
  git: Git,
  { signs }: CommitSettings,
  { tree, parent, message }: NewCommit,
): Promise<string> {
  const input = (await git.run(["stripspace"], { input: message })).bytes;
  const args = ["commit-tree", signs ? "-S" : "--no-gpg-sign", "-p", parent, tree];
  const { code, stdout, stderr } = await git.run(args, { input, allow: "any" });
  if (code === 0) return stdout.trim();
  throw failure("commit_failed", "git could not make the commit", {
    evidence: nonEmptyLines(stderr),
    hint: "Check user.name, user.email and your signing key, then run the command again.",
  });
}

/**
 * Runs `git commit` in a detached checkout whose index holds the tree, with the hooks, identity
 * and key of the checkout that `settings` came from.
 */
export async function commitWithHooks(
  git: Git,
  settings: CommitSettings,
  { parent, message }: NewCommit,
): Promise<{ ok: boolean; output: string }> {
  await git.withoutHooks().run(["update-ref", "--no-deref", "HEAD", parent]);
  // Hooks pass `-c` settings on to every git that they start, so only what differs is given.
  const own = await readGitConfig(git);
  const config = Object.fromEntries(
    [...settings.config].filter(([key, value]) =>
      /^(user\.|author\.|committer\.|gpg\.|commit\.gpgsign)/.test(key) && own.get(key) !== value
    ),
  );
  // A script that finds the project from its own path must find this checkout, not the primary.
  const folder = resolve(git.cwd, settings.hooksInCheckout ?? settings.hooksFolder);
  if (folder !== await hooksFolder(git)) config["core.hooksPath"] = folder;
  using scratch = scratchFolder();
  const log = join(scratch.path, "output");
  const { code } = await git.with({ config }).run(
    ["commit", "--quiet", "--cleanup=whitespace", "--file=-"],
    { input: message, allow: "any", log },
  );
  return { ok: code === 0, output: Deno.readTextFileSync(log) };
}

/** Makes the index hold a tree. Files stay as they are. */
export async function stageTree(git: Git, tree: string): Promise<void> {
  await git.run(["reset", "--quiet", tree, "--", "."]);
}

/** Applies a commit's change to a clean checkout, and leaves conflicts marked in their files. */
export async function applyWithMarkers(git: Git, commit: string): Promise<string[]> {
  const args = ["cherry-pick", "--no-commit", commit];
  const picking = git.withoutHooks().with({ config: { "rerere.enabled": "false" } });
  const result = await picking.run(args, { allow: [1] });
  const conflicts = await git.fields(["diff-files", "-z", "--name-only", "--diff-filter=U"]);
  if (result.code !== 0 && conflicts.length === 0) throw gitFailure(args, result);
  return conflicts;
}

/** Moves checked-out submodules to the commits that the index names. */
export async function followGitlinks(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const specs = paths.map((path) => `:(literal)${path}`);
  await git.run(["submodule", "--quiet", "update", "--checkout", "--recursive", "--", ...specs]);
}
