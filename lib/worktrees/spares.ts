import { basename, dirname, join } from "node:path";
import { listPrivateGitDirs, registeredPath } from "../git/links.ts";
import { differIn } from "../git/commits.ts";
import { listIntents } from "../journal/intents.ts";
import {
  listFolder,
  makePrivateFolder,
  readJsonIfIntact,
  readText,
  removeFile,
  unlessMissing,
  writeJson,
} from "../system/files.ts";
import { newId, sha256 } from "../system/text.ts";
import { changedSince } from "../system/trees.ts";
import { statePath, type Workspace } from "../workspace.ts";
import { isStagingPath } from "./staging.ts";

// A spare is a staged checkout with a seal: a file, written last, whose time is the measure of
// tampering. Whoever removes the seal owns the spare. A used folder is never sealed again.

export interface Spare {
  path: string;
  gitDirName: string;
  project: string;
  commit: string;
  /** A digest of the git settings that shaped its files. */
  conditions: string;
  /** The prepared install's outputs, relative to the checkout. */
  outputs: string[];
  readyAt: number;
}

export type SealedSpare = Spare & { seal: string; broken: boolean };

export interface SpareWish {
  project: string;
  baseDir: string;
  /** May still be on its way while the spare is checked. */
  commit: string | Promise<string>;
  /** Whether the taker will finish a prepared install at once. */
  installs: boolean;
}

/** Least recently used first. */
export function listSpares(ws: Workspace): SealedSpare[] {
  return listFolder(statePath(ws, "spares")).flatMap(({ name }) => {
    const seal = statePath(ws, "spares", name);
    const spare = /\.(ready|broken)$/.test(name) && readJsonIfIntact<Spare>(seal);
    if (!spare) return [];
    // After a move of the repository and `wt doctor`, git knows better.
    const registered = registeredPath(spareGitDir(ws, spare));
    const path = registered && isStagingPath(registered) ? registered : spare.path;
    return { ...spare, path, seal, broken: name.endsWith(".broken") };
  }).sort((a, b) => a.readyAt - b.readyAt);
}

export function sealSpare(ws: Workspace, spare: Spare): void {
  makePrivateFolder(statePath(ws, "spares"));
  // A new name each time, so that a check of an earlier seal can never claim this one.
  writeJson(statePath(ws, "spares", `${newId()}.ready`), spare);
}

/**
 * Takes a spare out of the pool, and lets `account` put that on record. `undefined` if another
 * process was first. Needs the repository lock.
 */
export function unsealSpare<T>(spare: SealedSpare, account: () => T): T | undefined {
  // A crash in between leaves a broken spare, which is dropped, and no folder of unknown origin.
  const broken = breakSeal(spare);
  if (!broken) return;
  const record = account();
  removeFile(broken);
  return record;
}

/** Returns the seal's new path, unless it is gone. */
function breakSeal({ seal }: SealedSpare): string | undefined {
  const broken = seal.replace(/ready$/, "broken");
  return unlessMissing(() => (Deno.renameSync(seal, broken), broken));
}

function spareGitDir(ws: Workspace, { gitDirName }: Spare): string {
  return join(ws.repository.commonDir, "worktrees", gitDirName);
}

/** Whether a spare is still exactly what was sealed, and what git would write today. */
export async function isIntact(ws: Workspace, spare: SealedSpare): Promise<boolean> {
  const gitDir = spareGitDir(ws, spare);
  // `git gc` rewrites the reflogs, and a missing HEAD or index must fail the search.
  const gitFiles = new Set(["HEAD", "index", ...listFolder(gitDir).map(({ name }) => name)]);
  gitFiles.delete("logs");
  const roots = [spare.path, ...[...gitFiles].map((name) => join(gitDir, name))];
  const [changed, conditions] = await Promise.all([
    changedSince(ws.context, roots, spare.seal),
    checkoutConditions(ws),
  ]);
  return !spare.broken && !changed && conditions === spare.conditions;
}

/** Whether moving a spare to a commit gives the files that a new checkout would. */
export async function canCatchUp(ws: Workspace, spare: Spare, commit: string): Promise<boolean> {
  const outputs = spare.outputs.flatMap((output) => [output, `${output}/**`]);
  return !await differIn(ws.git, spare.commit, commit, ["**/.gitattributes", ...outputs]);
}

/** The least recently used spare that is intact and fits. Ones found changed are marked broken. */
export async function findSpare(ws: Workspace, wish: SpareWish): Promise<SealedSpare | undefined> {
  for (const spare of listSpares(ws)) {
    if (spare.broken || !belongsTo(spare, wish)) continue;
    if (spare.outputs.length > 0 && !wish.installs) continue;
    const fitting = Promise.resolve(wish.commit).then((commit) => canCatchUp(ws, spare, commit));
    const [intact, fits] = await Promise.all([isIntact(ws, spare), fitting]);
    if (intact && fits) return spare;
    if (!intact) breakSeal(spare);
  }
}

/** Staged checkouts with neither a seal nor an intent. Needs the repository lock. */
export function strayStagingPaths(ws: Workspace): string[] {
  const staged = listPrivateGitDirs(ws.repository.commonDir)
    .flatMap((gitDir) => registeredPath(gitDir) ?? []).filter(isStagingPath);
  const accounted = [
    ...listIntents(ws).map(({ data }) => (data as { staged?: string }).staged),
    ...listSpares(ws).map(({ path }) => path),
  ].map((path) => path && basename(path));
  return staged.filter((path) => !accounted.includes(basename(path)));
}

export function belongsTo(spare: Spare, pool: Pick<SpareWish, "project" | "baseDir">): boolean {
  return spare.project === pool.project && dirname(spare.path) === pool.baseDir;
}

const SHAPING_SETTING =
  /^(core\.(autocrlf|eol|symlinks|filemode|attributesfile)|filter\..*|lfs\..*)$/;

export function checkoutConditions({ repository, context }: Workspace): Promise<string> {
  const { commonDir, config } = repository;
  const files = ["info/attributes", "info/sparse-checkout", "config.worktree"]
    .map((name) => join(commonDir, name))
    .concat(join(dirname(dirname(context.userSettingsPath)), "git/attributes"));
  return sha256(JSON.stringify([
    [...config].filter(([key]) => SHAPING_SETTING.test(key)),
    files.map(readText),
    [commonDir, context.env.GIT_LFS_SKIP_SMUDGE, Deno.umask()],
  ]));
}
