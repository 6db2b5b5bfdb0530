import { join } from "node:path";
import { loadIncludeRules } from "../config/include.ts";
import type { Project } from "../config/settings.ts";
import { differingPaths } from "../git/branch_history.ts";
import { type Git, MOST_PATHSPECS } from "../git/git.ts";
import { snapshotCheckout } from "../git/snapshot.ts";
import { leavingNoObjects } from "../git/tracked_files.ts";
import { findFilteredFiles, findIgnoredModes } from "../git/unreported.ts";
import { readLocalFiles } from "../store/local_files.ts";
import { gitIn, privatePath } from "../store/ownership.ts";
import type { Change } from "../store/retirements.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, isWithin, lstat, parentsOf } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type Blocker, blockOn } from "./blockers.ts";
import { type SubmoduleFiles, submoduleHint, surveySubmodules } from "./git_directory.ts";
import { fileInfo, type LocalBackup, planBackup } from "./local_backup.ts";
import { type Survey, surveyCheckout } from "./survey.ts";

export interface ContentRules {
  /** Save changes and untracked files, where otherwise they would block. */
  discard: boolean;
  setAside: boolean;
  deliveredTree: string | undefined;
  /** Look at every file, which takes as long as the folder is large. */
  deep: boolean;
}

/** How every file in a worktree's folder is accounted for, or why it is not. */
export interface Contents {
  blockers: Blocker[];
  changes: Change[];
  deleted: string[];
  modes: Record<string, number>;
  /** Clean submodules that are at another commit than the index has. */
  movedSubmodules: string[];
  setAside: string[];
  /** The part of `setAside` that was delivered. */
  deliveredCopies: string[];
  generated: string[];
  links: string[];
  submodules: SubmoduleFiles["checkedOut"];
  backup: Omit<LocalBackup, "blockers">;
  /** The folder's content is exactly the delivered tree. */
  delivered: boolean;
}

export function noContents(): Contents {
  const lists = {
    changes: [],
    deleted: [],
    modes: {},
    movedSubmodules: [],
    deliveredCopies: [],
    setAside: [],
    generated: [],
    links: [],
    submodules: [],
  };
  return { ...lists, blockers: [], backup: { files: [], contents: new Map() }, delivered: false };
}

export async function accountForContents(
  ws: Workspace,
  worktree: Worktree,
  { folder, settings }: Project,
  rules: ContentRules,
): Promise<Contents> {
  const root = worktree.path;
  const git = gitIn(ws, worktree);
  const { copied, linked } = readLocalFiles(ws, worktree);
  const localFiles = copied.map(({ path }) => path);
  const outputs = typeof settings.install === "object" ? settings.install.outputs : [];
  const [survey, filtered, modes] = await Promise.all([
    surveyCheckout(git, {
      localFiles,
      links: linked,
      includePatterns: (await loadIncludeRules(ws, folder))?.patterns,
      disposable: [...settings.disposable, ...outputs].map((path) => join(folder, path)),
      deep: rules.deep,
    }),
    findFilteredFiles(git, ws.repository.config),
    findIgnoredModes(git, ws.repository.config),
  ]);
  const { changes, untracked, unknown, repositories, included, generated, unmerged } = survey;
  const retry = `wt retire ${shellQuote(worktree.name)}`;
  const [{ blockers: overLimits, ...backup }, submodules, undelivered] = await Promise.all([
    planBackup(ws, root, { copied, included }, { setAside: rules.setAside, retry }),
    surveySubmodules(git, privatePath(ws, worktree), survey.submodules, rules),
    unmerged.length === 0
      ? findUndelivered(git, survey, rules.deliveredTree, [...localFiles, ...linked])
      : undefined,
  ]);

  const changed = changes.map(({ path }) => path).filter((at) => !survey.submodules.includes(at));
  const setAside = outermost([
    ...changed.filter((path) => fileInfo(root, path)),
    ...filtered,
    ...untracked,
    ...unknown,
    ...repositories,
    ...backup.files.filter(({ fate }) => fate === "aside").map(({ path }) => path),
  ]);
  const moved = changes.filter(({ path, code }) =>
    code[1] !== " " && survey.submodules.includes(path) &&
    !submodules.unsaved.some((inner) => isWithin(inner, path))
  );
  const blockers = [
    ...blockOn(
      unmerged,
      "unmerged",
      "It has conflicts",
      "Resolve them, or run `git reset --merge`.",
    ),
    ...blockOnWork(worktree, survey, rules, undelivered),
    ...blockOn(
      moved.filter(({ code }) => code[0] !== " ").map(({ path }) => path),
      "submodule_work",
      "Submodules are at another commit than the one that is staged",
      "Stage them with `git add`, or run `git submodule update`.",
    ),
    ...blockOn(
      submodules.unsaved,
      "submodule_work",
      "Submodules hold changes or files that cannot be saved",
      submoduleHint(root),
    ),
    ...blockOn(
      repositories.filter((path) => isLinkedCheckout(join(root, path))),
      "nested_worktree",
      "Another checkout lies inside it",
      "Retire that one first, or move it out with `git worktree move`.",
    ),
    ...blockOn(
      [...changed, ...setAside].filter((at) => at.includes("\ufffd") && !exists(join(root, at))),
      "unreadable",
      "Some names are not valid UTF-8, so they cannot be saved",
      "Rename or delete them.",
    ),
    ...overLimits,
  ];
  return {
    blockers,
    changes,
    deleted: changes.filter(({ path, code, hiddenBy }) =>
      (code[1] === "D" || hiddenBy) && !fileInfo(root, path)
    ).map(({ path }) => path),
    modes,
    movedSubmodules: moved.map(({ path }) => path),
    setAside,
    deliveredCopies: [...changed, ...untracked].filter((path) => undelivered?.has(path) === false),
    generated,
    links: linked,
    submodules: submodules.checkedOut,
    backup,
    delivered: undelivered?.size === 0,
  };
}

/** What only a discard, a delivery or `--set-aside` accounts for. */
function blockOnWork(
  { name }: Worktree,
  { changes, untracked, unknown, repositories }: Survey,
  { discard, setAside }: ContentRules,
  undelivered: Set<string> | undefined,
): Blocker[] {
  const atRisk = (paths: string[]) =>
    discard ? [] : paths.filter((path) => undelivered?.has(path) ?? true);
  const unsaved = (paths: string[]) => setAside ? [] : paths;
  const commit = `Commit them, or save and remove all: \`wt discard ${shellQuote(name)}\`.`;
  const moveAside = `Move them into the retirement: \`wt retire ${shellQuote(name)} --set-aside\`.`;
  const paths = (hidden: boolean) =>
    changes.filter(({ hiddenBy }) => hidden === (hiddenBy !== undefined)).map(({ path }) => path);
  return [
    ...blockOn(atRisk(paths(false)), "changes", "It has uncommitted changes", commit),
    ...blockOn(
      atRisk(paths(true)),
      "hidden_changes",
      "It has edits that assume-unchanged or skip-worktree hides",
      commit,
    ),
    ...blockOn(atRisk(untracked), "untracked", "It has untracked files", commit),
    ...blockOn(
      unsaved(unknown.filter((path) => !repositories.includes(path))),
      "unknown_ignored",
      "It has ignored files that wt does not recognise",
      moveAside,
    ),
    ...blockOn(unsaved(repositories), "nested_repository", "Repositories lie inside it", moveAside),
  ];
}

/** The paths that differ from the delivered tree, with their folders. */
async function findUndelivered(
  checkout: Git,
  { changes, untracked }: Survey,
  delivered: string | undefined,
  exclude: string[],
): Promise<Set<string> | undefined> {
  if (!delivered) return;
  using scratch = await leavingNoObjects(checkout);
  const { git } = scratch;
  const changed = changes.filter(({ code }) => code[1] !== " ").map(({ path }) => path);
  // The survey spares a second look at every file, where git can take its paths as they are.
  const plain = untracked.length <= MOST_PATHSPECS && !changes.some(({ hiddenBy }) => hiddenBy) &&
    ![...changed, ...untracked].some((path) => path.includes("\ufffd"));
  const known = plain ? { changed, untracked } : undefined;
  const { tree, nestedRepositories } = await snapshotCheckout(git, { exclude, known });
  const differing = tree === delivered ? [] : await differingPaths(git, delivered, tree);
  return new Set([...differing, ...nestedRepositories].flatMap((at) => [...parentsOf(at), at]));
}

/** Moving one of these would cut it off from its repository. */
function isLinkedCheckout(path: string): boolean {
  return lstat(path.endsWith("/.git") ? path : join(path, ".git"))?.isFile ?? false;
}

export function outermost(paths: string[]): string[] {
  const all = new Set(paths);
  return [...all].filter((path) => !parentsOf(path).some((parent) => all.has(parent))).sort();
}
