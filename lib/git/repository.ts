import { basename, dirname, join, resolve } from "node:path";
import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { makePrivateFolder, readText, writeAtomically } from "../system/files.ts";
import { nonEmptyLines } from "../system/text.ts";
import { listCheckouts } from "./checkouts.ts";
import { linkedGitDir } from "./links.ts";
import { type GitConfig, isEnabled, readGitConfig } from "./config.ts";
import { Git } from "./git.ts";
import { defaultBranch } from "./refs.ts";

/** A repository's layout and git settings, as they were when it was opened. */
export interface Repository {
  readonly name: string;
  readonly commonDir: string;
  readonly bare: boolean;
  /** The main checkout. In a bare layout, the default branch's checkout, if there is one. */
  readonly primary: string | undefined;
  /** The checkout that the context's folder lies in. */
  readonly current: string | undefined;
  readonly config: GitConfig;
  /** Major times 1000 plus minor: 2039 is git 2.39. */
  readonly gitVersion: number;
}

/** wt's own folder in the git common directory. */
export const STATE_FOLDER = "wt-state";

const OLDEST_GIT = 2039;

/** How old and new versions of git say that a `.git` file leads nowhere. */
const UNLINKED = /^fatal: (not a git repository: .*\/worktrees\/|gitfile does not point to)/m;

export async function discoverRepository(context: Context): Promise<Repository> {
  const git = new Git(context, context.cwd);
  const [location, version, settings] = await Promise.allSettled([
    locateRepository(git),
    readGitVersion(git),
    readGitConfig(git),
  ]);
  // An old git explains the other failures, so it is reported first.
  const gitVersion = valueOf(version);
  const { commonDir, gitDir, current } = valueOf(location);
  const config = valueOf(settings);
  const inMainGitDir = gitDir === commonDir;
  const bare = inMainGitDir && current ? false : await isBare(git.at(commonDir), config);
  const primary = bare
    ? await defaultBranchCheckout(git.at(commonDir), config)
    : await mainCheckout(git.at(commonDir), inMainGitDir ? current : undefined);
  const name = repositoryName(commonDir, bare ? undefined : primary);
  return { name, commonDir, bare, primary, current, config, gitVersion };
}

function valueOf<T>(result: PromiseSettledResult<T>): T {
  if (result.status === "rejected") throw result.reason;
  return result.value;
}

/** Asks git which repository and checkout a folder belongs to. */
export async function locateRepository(
  git: Git,
): Promise<{ commonDir: string; gitDir: string; current: string | undefined }> {
  // Outside a checkout only the last question fails, after the others are answered.
  const { stdout, stderr } = await git.run(
    ["rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir", "--show-toplevel"],
    { allow: [128] },
  );
  const [commonDir, gitDir, current, ...excess] = stdout.split("\n").slice(0, -1);
  if (UNLINKED.test(stderr)) {
    throw failure("unlinked_checkout", `${git.cwd} has lost the link to its repository`, {
      evidence: nonEmptyLines(stderr),
      hint: "Run `wt doctor` in the primary checkout. If this folder was retired as missing," +
        " run `wt restore` there, and copy your files over.",
    });
  }
  if (!commonDir || !gitDir) {
    throw failure("not_a_repository", `${git.cwd} is not in a usable git repository`, {
      evidence: nonEmptyLines(stderr),
      hint: "Run wt inside a repository, or name one with `-C <dir>`.",
    });
  }
  if (excess.length > 0) {
    throw failure("unsupported_path", "The repository's path contains a line break", {
      hint: "Rename the folder.",
    });
  }
  return { commonDir, gitDir, current };
}

async function readGitVersion(git: Git): Promise<number> {
  const text = await git.text(["version"]);
  const [, major, minor] = /(\d+)\.(\d+)/.exec(text) ?? [];
  const version = Number(major) * 1000 + Number(minor);
  if (version >= OLDEST_GIT) return version;
  throw failure("git_too_old", `wt needs git 2.39 or later, and found ${text}`, {
    hint: "Install a newer git, and put it first on PATH.",
  });
}

async function isBare(git: Git, config: GitConfig): Promise<boolean> {
  // Sparse checkouts move core.bare to a file that linked worktrees do not read.
  if (!isEnabled(config, "extensions.worktreeconfig")) return isEnabled(config, "core.bare");
  return await git.text(["rev-parse", "--is-bare-repository"]) === "true";
}

async function mainCheckout(git: Git, known: string | undefined): Promise<string | undefined> {
  const commonDir = git.cwd;
  if (basename(commonDir) === ".git") return known ?? dirname(commonDir);
  const configured = await git.text(["config", "core.worktree"], { allow: [1] });
  if (configured) return known ?? resolve(commonDir, configured);
  // After `--separate-git-dir`, git itself does not know the way back to the main checkout.
  const note = join(commonDir, STATE_FOLDER, "primary");
  const noted = readText(note);
  if (known && known !== noted) {
    makePrivateFolder(dirname(note));
    writeAtomically(note, known);
  }
  return known ?? (noted && linkedGitDir(noted) === commonDir ? noted : undefined);
}

async function defaultBranchCheckout(git: Git, config: GitConfig): Promise<string | undefined> {
  const [branch, checkouts] = await Promise.all([
    defaultBranch(git, { bare: true, config }),
    listCheckouts(git),
  ]);
  return checkouts.find((checkout) => checkout.branch === branch?.name && !checkout.prunable)?.path;
}

function repositoryName(commonDir: string, mainCheckout: string | undefined): string {
  const hidden = basename(commonDir).startsWith(".");
  return mainCheckout
    ? basename(mainCheckout)
    : basename(hidden ? dirname(commonDir) : commonDir).replace(/\.git$/, "");
}
