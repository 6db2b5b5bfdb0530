import { dirname, join } from "node:path";
import { loadProject } from "../config/settings.ts";
import { inform, warn } from "../context.ts";
import { readRecord, writeRecord } from "../delivery/records.ts";
import { failure, refusal } from "../errors.ts";
import { listCheckouts } from "../git/checkouts.ts";
import { setUpstream } from "../git/config.ts";
import { isBranchPaused } from "../git/private_history.ts";
import { readRefs, resolveCommit, shortRef } from "../git/refs.ts";
import { beginIntent, carryOut } from "../journal/intents.ts";
import { withLock, worktreeLock } from "../journal/locks.ts";
import { copyFromPrimary } from "../provision/copy_files.ts";
import { returnLargeFiles } from "../retirement/large_files.ts";
import { equalsPrimary, fileInfo } from "../retirement/local_backup.ts";
import { learnOfRetirement } from "../retirement/records.ts";
import { describeDamage, findDamage } from "../retirement/recovery_data.ts";
import { guardRestored } from "../retirement/setup_guard.ts";
import {
  resumeUnpacking,
  unpack,
  type Unpacking,
  unpackIntoGenerated,
} from "../retirement/unpacking.ts";
import { trackingRef, upstreamOf } from "../retirement/upstream.ts";
import { readLocalFiles, writeLocalFiles } from "../store/local_files.ts";
import { refreshWorktree } from "../store/ownership.ts";
import {
  isUnedited,
  type Retirement,
  retirementsOf,
  type SavedFile,
  savedFiles,
} from "../store/retirements.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, isWithin, parentsOf } from "../system/files.ts";
import { abridge, shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { baseDirFor } from "../worktrees/base_dir.ts";
import { createCheckout } from "../worktrees/creation.ts";
import { type Placement, takenBranchNames } from "../worktrees/naming.ts";
import { firstFree } from "../worktrees/slug.ts";
import { provision, type Provisioned } from "./provision.ts";
import { locateRetired } from "./retirement/retired.ts";

export interface RestoreOptions {
  /** Take the primary's version of local files that the task never edited. */
  freshFiles?: boolean;
  /** Go on although some saved local files or set-aside files are lost. */
  skipLost?: boolean;
  /** false skips install and setup. */
  setup?: boolean;
}

export interface Restored extends Provisioned {
  /** The id of the retirement that was restored. */
  retirement: string;
  /** Restored local files that differ from the primary's. */
  differing: string[];
}

/** Recreates a retired worktree with its commit, changes and files, then sets it up. */
export async function restoreWorktree(
  ws: Workspace,
  query: string | Worktree,
  options: RestoreOptions = {},
): Promise<Restored> {
  const target = typeof query === "string" ? await locateRetired(ws, query) : query;
  return await withLock(ws, worktreeLock(target), async (ws) => {
    await learnOfRetirement(ws, refreshWorktree(ws, target));
    const retired = await relocated(ws, refreshWorktree(ws, target));
    const { retirement, lost } = await requireRestorable(ws, retired, options);
    returnLargeFiles(ws, retirement);
    retainDelivered(ws, retired);
    const fromPrimary = [...lost, ...chooseFromPrimary(ws, retirement, options)];
    const data = { retirement: retirement.id, fromPrimary };
    const intent = beginIntent<Unpacking>(ws, "restore", retired.id, data);
    return await carryOut(ws, intent, resumeUnpacking, async () => {
      const sameBranch = retirement.branch === retired.branch;
      const { createdBranch, ...seed } = retired;
      const worktree = await createCheckout(ws, {
        operation: "restore",
        seed: sameBranch && createdBranch ? retired : seed,
        commit: retirement.head,
        baseDir: dirname(retired.path),
        place: (ws) => place(ws, retired, retirement),
      });
      await unpack(ws, intent, retirement, worktree);
      await trackAgain(ws, worktree, retirement);
      await takeFromPrimary(ws, worktree, fromPrimary);
      const differing = reportDiffering(ws, worktree, retirement);
      const setUp = async () => {
        const provisioned = await provision(ws, worktree, { setup: options.setup });
        await unpackIntoGenerated(ws, intent, retirement, worktree);
        return { ...provisioned, retirement: retirement.id, differing };
      };
      return await runsOwnCommands(ws, worktree, options)
        ? guardRestored(ws, retirement, worktree, setUp)
        : setUp();
    });
  });
}

async function runsOwnCommands(ws: Workspace, worktree: Worktree, { setup }: RestoreOptions) {
  if (setup === false || worktree.foreign) return false;
  const { settings } = await loadProject(ws, worktree.project);
  return settings.setup !== undefined || typeof settings.install === "object";
}

/** Deleting a branch drops its settings, and `git push` needs them. */
async function trackAgain(ws: Workspace, { branch }: Worktree, retirement: Retirement) {
  const { upstream } = retirement;
  if (!upstream || !branch || branch !== retirement.branch || upstreamOf(ws, branch)) return;
  if (!await resolveCommit(ws.git, trackingRef(upstream))) return;
  await withLock(ws, "repository", (ws) => setUpstream(ws.git, branch, upstream));
}

/** Kept until the user removes it: an old time limit would take it away again. */
function retainDelivered(ws: Workspace, worktree: Worktree): void {
  if (worktree.delivery !== "delivered") return;
  const { deliveries } = readRecord(ws, worktree);
  writeRecord(ws, worktree, { deliveries, retention: { until: null } });
}

/** A delivered task comes back with the delivered change, which looks like new work. */
export function mentionDelivery(ws: Workspace, { name, delivery }: Worktree): void {
  if (delivery !== "delivered") return;
  inform(ws.context, `${name} was delivered. To work on, run \`wt next ${shellQuote(name)}\`.`);
}

/** A repository that has moved leaves the folder of its worktrees behind. */
async function relocated(ws: Workspace, worktree: Worktree): Promise<Worktree> {
  if (exists(dirname(worktree.path))) return worktree;
  const { settings } = await loadProject(ws, worktree.project);
  return { ...worktree, path: join(baseDirFor(ws, settings), worktree.name) };
}

async function requireRestorable(ws: Workspace, worktree: Worktree, { skipLost }: RestoreOptions) {
  const { name, path, lifecycle } = worktree;
  if (lifecycle !== "retired") {
    throw failure("not_retired", `${name} is not retired`, {
      hint: `Go there with \`wt open ${shellQuote(name)}\`.`,
    });
  }
  if (exists(path)) {
    throw refusal("path_occupied", `${path} already exists`, {
      hint: "Move it out of the way, then run the command again.",
    });
  }
  const [retirement] = retirementsOf(ws, worktree);
  if (!retirement) {
    throw refusal("recovery_damaged", `${name} has no retirement on record`, {
      hint: "Run `wt doctor`.",
    });
  }
  const damage = await findDamage(ws, retirement);
  const evidence = describeDamage(damage);
  if (damage.commits.length > 0 || (evidence.length > 0 && !skipLost)) {
    throw refusal("recovery_damaged", `The saved data of ${name} cannot be verified`, {
      evidence,
      hint: damage.commits.length > 0
        ? "Fetch the commit from a clone or a backup that has it."
        : `Restore the rest with \`wt restore ${shellQuote(name)} --skip-lost\`.`,
    });
  }
  for (const line of evidence) warn(ws.context, line);
  for (const { path } of retirement.localFiles.filter(({ fate }) => fate === "lost")) {
    warn(ws.context, `The saved ${path} was lost with a database; the primary's takes its place`);
  }
  return { retirement, lost: damage.localFiles };
}

/** The old branch if it is free and unmoved, else a new one. Nobody else's branch is touched. */
async function place(ws: Workspace, retired: Worktree, retirement: Retirement): Promise<Placement> {
  const { name, path } = retired;
  const { branch, head } = retirement;
  if (!branch) return { name, path, branch, createBranch: false };
  const tip = await resolveCommit(ws.git, `refs/heads/${branch}`);
  const inUse = (await listCheckouts(ws.git)).some((checkout) => checkout.branch === branch) ||
    isBranchPaused(ws.repository.commonDir, branch);
  if (tip === head && !inUse) return { name, path, branch, createBranch: false };

  const local = [...(await readRefs(ws.git, ["refs/heads"])).keys()].map(shortRef);
  const blocked = (wanted: string) =>
    local.some((other) => isWithin(other, wanted) || isWithin(wanted, other));
  if (!blocked(branch) && !inUse) return { name, path, branch, createBranch: true };
  const stem = `${parentsOf(branch).some((at) => local.includes(at)) ? name : branch}-restored`;
  const fresh = firstFree(stem, await takenBranchNames(ws, stem));
  inform(ws.context, `The branch name ${branch} is in other use, so the branch is ${fresh}`);
  return { name, path, branch: fresh, createBranch: true };
}

function chooseFromPrimary(
  { repository: { primary } }: Workspace,
  { localFiles, worktree }: Retirement,
  { freshFiles }: RestoreOptions,
): string[] {
  const refreshable = (file: SavedFile) =>
    freshFiles && !worktree.foreign && isUnedited(file) && primary && fileInfo(primary, file.path);
  return localFiles
    .filter((file) => file.fate === "saved" ? refreshable(file) : /shared|lost/.test(file.fate))
    .map(({ path }) => path);
}

/** These were in the checkout, so they come back even if the patterns no longer include them. */
async function takeFromPrimary(ws: Workspace, worktree: Worktree, paths: string[]): Promise<void> {
  if (paths.length === 0 || worktree.foreign) return;
  const { copied, skipped } = await copyFromPrimary(ws, worktree.path, paths);
  const before = readLocalFiles(ws, worktree);
  writeLocalFiles(ws, worktree, { ...before, copied: [...before.copied, ...copied] });
  if (skipped.length === 0) return;
  const names = abridge(skipped.map(({ path }) => path)).join(", ");
  warn(ws.context, `The primary could not supply ${names}`);
}

function reportDiffering(ws: Workspace, worktree: Worktree, retirement: Retirement): string[] {
  const { primary } = ws.repository;
  const differing = savedFiles(retirement.localFiles).filter(({ path }) =>
    primary && fileInfo(primary, path) && !equalsPrimary(ws, worktree.path, path)
  ).map(({ path }) => path);
  if (differing.length > 0) {
    inform(ws.context, `Restored, and not as in the primary: ${abridge(differing).join(", ")}`);
  }
  return differing;
}
