import { join } from "node:path";
import { inform } from "../context.ts";
import { toWtError } from "../errors.ts";
import { readStatus } from "../git/status.ts";
import { isWithin, lstat } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import type { DetectedInstall } from "./detect_installs.ts";
import { ignoreOutputs, type InstallSite, runInstall } from "./install.ts";
import { isReusable, obtainPrepared } from "./reuse/ahead.ts";
import { readCacheEntry } from "./reuse/cache.ts";
import { inputsAmong, installKey, type ReusableInstall } from "./reuse/key.ts";
import {
  notePrepared,
  type PreparedInstall,
  readPrepared,
  removePrepared,
} from "./reuse/prepared.ts";

/** Removes a prepared install that was interrupted, or that a local file would be copied into. */
export async function clearWayForLocalFiles(
  site: InstallSite,
  localFiles: readonly string[],
): Promise<void> {
  const inTheWay = (output: string) => localFiles.some((path) => isWithin(path, output));
  if (!site.fresh || readPrepared(site)?.outputs.some(inTheWay)) await removePrepared(site);
}

/**
 * Gives a checkout what its installs would: from its spare or the cache where that is the same
 * thing, and otherwise by running them. Returns whether the cache lacked something it could hold.
 */
export async function installDependencies(
  ws: Workspace,
  site: InstallSite,
  installs: readonly DetectedInstall[],
  localFiles: readonly string[],
): Promise<{ uncached: boolean }> {
  const reusable = installs.find(isReusable);
  const unchanged = reusable && (site.fresh || await hasInputsAsCommitted(ws, site, reusable));
  const key = unchanged ? await installKey(ws, site.path, reusable, localFiles) : undefined;
  const prepared = await obtainPrepared(ws, site, key);
  for (const install of installs) {
    const reused = install === reusable && prepared && await finish(ws, site, install, prepared);
    if (!reused) await runInstall(ws, site, install);
    await ignoreOutputs(ws, site.path, install);
  }
  return { uncached: key !== undefined && !readCacheEntry(ws.context, key) };
}

async function hasInputsAsCommitted(ws: Workspace, site: InstallSite, install: ReusableInstall) {
  const changed = (await readStatus(ws.git.at(site.path))).map(({ path }) => path);
  // An untracked folder or a changed submodule may hold an input.
  const holdsFiles = (path: string) => lstat(join(site.path, path))?.isDirectory;
  return !changed.some(holdsFiles) && inputsAmong(install, changed).length === 0;
}

/** Mends paths and runs the held scripts. If that fails, it leaves the way clear for an install. */
async function finish(
  ws: Workspace,
  site: InstallSite,
  install: DetectedInstall,
  { filesWithPath, madeAt, refresh }: PreparedInstall,
): Promise<boolean> {
  // How a path with special characters is written in those files is the installer's secret.
  const plain = (path: string) => shellQuote(path) === path;
  try {
    if (filesWithPath.length === 0 || (plain(madeAt) && plain(site.path))) {
      for (const file of filesWithPath.map((path) => join(site.path, path))) {
        Deno.writeTextFileSync(file, Deno.readTextFileSync(file).replaceAll(madeAt, site.path));
      }
      await runInstall(ws, site, install, refresh);
      notePrepared(site, undefined);
      inform(ws.context, `Reused a prepared ${install.installer} install`);
      return true;
    }
  } catch (error) {
    if (toWtError(error).code !== "install_failed") throw error;
    inform(ws.context, "The prepared install could not be finished; installing from the start");
  }
  await removePrepared(site);
  return false;
}
