import { basename, join } from "node:path";
import { loadProject, type Project } from "../../config/settings.ts";
import { step, warn } from "../../context.ts";
import { toWtError } from "../../errors.ts";
import { refreshIndex } from "../../git/checkouts.ts";
import { readStatus } from "../../git/status.ts";
import { type Chore, logChore } from "../../journal/chores.ts";
import { carryOut, endIntent } from "../../journal/intents.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { plannedInstalls } from "../../provision/detect_installs.ts";
import type { InstallSite } from "../../provision/install.ts";
import { hasCurrentInstall, installAhead, isReusable } from "../../provision/reuse/ahead.ts";
import { readPrepared } from "../../provision/reuse/prepared.ts";
import { checkoutEnvironment } from "../../store/environment.ts";
import { sleep } from "../../system/concurrency.ts";
import { isWithin } from "../../system/files.ts";
import { newId } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { resolveBase } from "../../worktrees/base.ts";
import { beginCreation, resumeCreation } from "../../worktrees/creation.ts";
import {
  belongsTo,
  canCatchUp,
  checkoutConditions,
  isIntact,
  listSpares,
  type SealedSpare,
  sealSpare,
} from "../../worktrees/spares.ts";
import { catchUpStaged, stageCheckout, stagedGitDir } from "../../worktrees/staging.ts";
import { dropSpare, rescueStrays } from "./drop.ts";
import type { CachingRequest, PoolRequest } from "./requests.ts";

/** In bytes: a few hundred files. */
const LARGE_INDEX = 32 << 10;

/** Brings a project's pool to its size, with every spare intact and at the base. */
export const refillPool: Chore<PoolRequest> = (ws, pool) =>
  withLock(ws, "task:pool", async (ws) => {
    await rescueStrays(ws);
    const project = await loadProject(ws, pool.project);
    const size = project.settings.pool.spares;
    const commit = await baseCommit(ws, project);
    const kept: SealedSpare[] = [];
    for (const spare of listSpares(ws).filter(({ project }) => project === pool.project)) {
      const wanted = kept.length < size && belongsTo(spare, pool) &&
        await isIntact(ws, spare) && await canCatchUp(ws, spare, commit);
      if (wanted) kept.push(spare);
      else await dropSpare(ws, spare);
    }
    const request = { ...pool, commit, keep: true };
    for (const spare of kept) {
      if (await needsWork(ws, spare, project, commit)) await prepare(ws, project, request, spare);
    }
    for (let count = kept.length; count < size; count++) await prepare(ws, project, request);
  });

/** Fills the cache through a checkout that is not kept. */
export const cacheDependencies: Chore<CachingRequest> = (ws, request) =>
  withLock(ws, "task:pool", async (ws) => {
    await prepare(ws, await loadProject(ws, request.project), { ...request, keep: false });
  });

/** Fills the cache for the project's base, unless the primary shows that there is nothing to add. */
export async function cacheBase(ws: Workspace, pool: PoolRequest): Promise<void> {
  const project = await loadProject(ws, pool.project);
  const { primary } = ws.repository;
  if (primary && !plannedInstalls(primary, project).some(isReusable)) return;
  await cacheDependencies(ws, { ...pool, commit: await baseCommit(ws, project) });
}

/** The base as seen from the primary, wherever the command was typed. */
async function baseCommit(ws: Workspace, { settings }: Project): Promise<string> {
  const fromPrimary = { ...ws, repository: { ...ws.repository, current: undefined } };
  return (await resolveBase(fromPrimary, { configured: settings.base, fetch: false })).oid;
}

async function needsWork(ws: Workspace, spare: SealedSpare, project: Project, commit: string) {
  return spare.commit !== commit ||
    !await hasCurrentInstall(ws, siteOf(ws, spare.path, project), project);
}

/** Each variable that differs between worktrees holds the staging name, so its use leaves a trace. */
function siteOf(ws: Workspace, path: string, { settings }: Project): InstallSite {
  const name = basename(path);
  const ports = Object.fromEntries(settings.ports.map((port) => [port, name]));
  const env = { ...ports, ...checkoutEnvironment(ws, { name, branch: name, path }) };
  return { path, gitDir: stagedGitDir(ws, path)!, env, fresh: true };
}

/** Makes one spare. If its install is what spoils it, a second try goes without. */
async function prepare(
  ws: Workspace,
  project: Project,
  request: CachingRequest & { keep: boolean },
  outdated?: SealedSpare,
): Promise<void> {
  await step(ws.context, "Preparing a spare", async () => {
    if (await tryPreparing(ws, project, request, outdated) || !request.keep) return;
    const bare = { ...project, settings: { ...project.settings, install: false } };
    if (!await tryPreparing(ws, bare, request)) {
      notify(ws, "No spare is kept: a new checkout of this repository is not clean");
    }
  });
}

function tryPreparing(
  ws: Workspace,
  project: Project,
  { baseDir, commit, keep }: CachingRequest & { keep: boolean },
  outdated?: SealedSpare,
): Promise<boolean> {
  const seed = { id: newId() };
  const offered = [outdated];
  const nextSpare = () => Promise.resolve(offered.pop());
  return withLock({ ...ws, git: ws.git.offline() }, worktreeLock(seed), async (ws) => {
    const creation = { operation: "spare", seed, commit, baseDir, nextSpare };
    const { intent, spare } = await beginCreation(ws, creation);
    const path = intent.data.staged;
    return await carryOut(ws, intent, resumeCreation, async () => {
      await (spare ? catchUpStaged : stageCheckout)(ws, path, commit);
      const writtenAt = Date.now();
      const site = siteOf(ws, path, project);
      const installed = await installAhead(ws, site, project).catch((error) => {
        ws.context.signal.throwIfAborted();
        notify(ws, `Dependencies could not be prepared: ${toWtError(error).message}`);
        return false;
      });
      const outputs = readPrepared(site)?.outputs ?? [];
      if (!installed || !keep || !await settle(ws, site, outputs, writtenAt)) {
        await resumeCreation(ws, intent);
        return false;
      }
      const conditions = await checkoutConditions(ws);
      await withLock(ws, "repository", (ws) => {
        // The intent goes first: resuming it would delete a spare that a task may have taken.
        endIntent(ws, intent);
        const place = { path, gitDirName: basename(site.gitDir), project: project.folder };
        sealSpare(ws, { ...place, commit, conditions, outputs, readyAt: Date.now() });
      });
      return true;
    });
  });
}

/** Brings the index up to date, and says whether the checkout holds only git's files and outputs. */
async function settle(
  ws: Workspace,
  { path, gitDir }: InstallSite,
  outputs: string[],
  writtenAt: number,
): Promise<boolean> {
  // Git rereads files from the second in which the index was written, on every status.
  const large = Deno.statSync(join(gitDir, "index")).size > LARGE_INDEX;
  if (large) await sleep(Math.max(0, 1010 - writtenAt % 1000 - (Date.now() - writtenAt)));
  await refreshIndex(ws.git.at(path));
  return (await readStatus(ws.git.at(path), { ignored: true }))
    .every((entry) => outputs.some((output) => isWithin(entry.path.replace(/\/$/, ""), output)));
}

function notify(ws: Workspace, message: string): void {
  warn(ws.context, message);
  logChore(ws, message);
}
