import { join } from "node:path";
import type { Project } from "../../config/settings.ts";
import { untrustedCommands } from "../../config/trust.ts";
import { inform, step } from "../../context.ts";
import { trackedUnder } from "../../git/ignore.ts";
import { listSubmodules } from "../../git/submodules.ts";
import { exists, removeWithEmptyParents } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import { copyFromPrimary } from "../copy_files.ts";
import { CUSTOM, type DetectedInstall, plannedInstalls } from "../detect_installs.ts";
import { selectIncludedFiles } from "../included_files.ts";
import { type InstallSite, runInstall } from "../install.ts";
import { Folder } from "../installers/installer.ts";
import { copyFromCache, readCacheEntry, storeInCache } from "./cache.ts";
import { inputsAmong, installKey, type ReusableInstall } from "./key.ts";
import {
  hasProjectScripts,
  inspectPrepared,
  notePrepared,
  type PreparedInstall,
  readPrepared,
  removePrepared,
} from "./prepared.ts";

export function isReusable(install: DetectedInstall): install is ReusableInstall {
  return install.reuse !== undefined;
}

/**
 * Puts the outputs for `key` in place, from the checkout's own preparation or from the cache, and
 * removes any that were prepared for another key.
 */
export async function obtainPrepared(
  ws: Workspace,
  site: InstallSite,
  key: string | undefined,
): Promise<PreparedInstall | undefined> {
  const present = readPrepared(site);
  if (present && present.key === key) return present;
  await removePrepared(site);
  const cached = key && readCacheEntry(ws.context, key)?.prepared;
  if (typeof cached !== "object") return;
  if (cached.outputs.some((output) => exists(join(site.path, output)))) return;
  notePrepared(site, cached);
  const copy = () => copyFromCache(ws.context, cached, site.path);
  if (await step(ws.context, "Copying dependencies", copy)) return cached;
  await removePrepared(site);
}

/** Whether `installAhead` would leave a spare as it is. Looks without writing. */
export async function hasCurrentInstall(
  ws: Workspace,
  site: InstallSite,
  project: Project,
): Promise<boolean> {
  const present = readPrepared(site);
  const plan = await planAhead(ws, site, project);
  const key = plan && await installKey(ws, site.path, plan.install, plan.local, ws.git.cwd);
  if (present || !key) return present?.key === key;
  return typeof readCacheEntry(ws.context, key)?.prepared === "string";
}

/** The install that may be made ahead, and the primary's local files that it reads. */
async function planAhead(
  ws: Workspace,
  site: InstallSite,
  project: Project,
): Promise<{ install: ReusableInstall; local: string[] } | undefined> {
  const install = plannedInstalls(site.path, project).find(isReusable);
  if (!install || untrustedCommands(ws, project, ["install"]).length > 0) return;
  const { paths } = await selectIncludedFiles(ws, project.folder);
  return { install, local: inputsAmong(install, paths) };
}

/**
 * Installs in a staged checkout without lifecycle scripts, and fills the cache. Returns false if
 * that left the checkout unfit to be a spare; the cache then remembers not to try again.
 */
export async function installAhead(
  ws: Workspace,
  site: InstallSite,
  project: Project,
): Promise<boolean> {
  const plan = await planAhead(ws, site, project);
  if (!plan) {
    await removePrepared(site);
    return true;
  }
  const { install, local } = plan;
  const lent = (await copyFromPrimary(ws, site.path, local)).copied.map(({ path }) => path);
  const key = await installKey(ws, site.path, install, lent);
  const done = await obtainPrepared(ws, site, key) || !key || readCacheEntry(ws.context, key);
  const obstacle = !done && await whyNotAhead(ws, site.path, install);
  if (!done && !obstacle) await runInstall(ws, site, install, [install.reuse.prepare]);
  for (const path of lent) await removeWithEmptyParents(site.path, path);
  if (done) return true;

  const prepared = obstacle || await inspectPrepared(ws, site.path, install, key);
  await storeInCache(ws.context, key, prepared, site.path);
  if (typeof prepared === "object") notePrepared(site, prepared);
  else inform(ws.context, `Each worktree will run its own install: ${prepared}`);
  return typeof prepared === "object" || prepared === obstacle;
}

async function whyNotAhead(
  ws: Workspace,
  checkout: string,
  install: ReusableInstall,
): Promise<string | undefined> {
  const custom = install.installer === CUSTOM;
  if (custom && await hasProjectScripts(ws, checkout)) {
    return "its command might run the project's lifecycle scripts";
  }
  const folder = new Folder(join(checkout, install.folder));
  const locked = install.keep.map((name) => folder.read(name)).join("\n");
  if (/\bgit\+\w+:|\bgit:\/\/|\bgithub:|codeload\.github\.com|type: git\b/.test(locked)) {
    return "a dependency from git is built by its scripts while it is fetched";
  }
  const outputs = install.outputs.map((output) => join(install.folder, output));
  const [tracked] = await trackedUnder(ws.git.at(checkout), outputs);
  if (tracked) return `its outputs hold the tracked file ${tracked}`;
  const needed = (await listSubmodules(ws.git.at(checkout)))
    .find(({ path }) => custom || locked.includes(path.split("/").at(-1)!));
  return needed && `it may need the submodule ${needed.path}`;
}
