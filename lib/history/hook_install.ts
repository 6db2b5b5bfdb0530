import { dirname, join } from "node:path";
import { readGitConfig } from "../git/config.ts";
import { removeConfigHook, setConfigHook } from "../git/hooks.ts";
import { withLock } from "../journal/locks.ts";
import {
  exists,
  removeEmptyFolder,
  removeFile,
  removeTree,
  writeAtomically,
} from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { HOOK_EVENTS, hookCommand, hookFile, scriptsFolder, writeScripts } from "./hook_scripts.ts";
import { findSlots, isOurs, type Slot } from "./hook_slots.ts";
import { hookMethod, hookStamp, readHookState, writeHookState } from "./hook_state.ts";
import { configHookName } from "./hook_status.ts";
import { currentSpoolFile, startSpoolFile } from "./spool.ts";

// Every step can be repeated, and the stamp is written last, so the next run ends a killed one.

export function putHooksInPlace(ws: Workspace): Promise<void> {
  return withLock(ws, "repository", async (ws) => {
    const method = hookMethod(ws);
    const madeFolder = readHookState(ws)?.madeFolder ||
      (method === "files" && !exists(defaultFolder(ws)));
    writeHookState(ws, { wanted: true, madeFolder });
    writeScripts(ws);
    if (!currentSpoolFile(ws)) startSpoolFile(ws);
    if (method === "files") {
      await removeConfigHooks(ws);
      fillSlots(await findSlots(ws));
    } else {
      for (const event of HOOK_EVENTS) {
        await setConfigHook(ws.git, configHookName(event), { event, command: hookCommand(event) });
      }
      await removeHookFiles(ws);
    }
    writeHookState(ws, { wanted: true, madeFolder, stamp: hookStamp(ws) });
  });
}

/** Leaves git as it was found. The spool stays, for databases that have not read it yet. */
export function takeHooksAway(ws: Workspace): Promise<void> {
  return withLock(ws, "repository", async (ws) => {
    const { madeFolder } = readHookState(ws) ?? {};
    writeHookState(ws, { wanted: false, madeFolder });
    await removeConfigHooks(ws);
    await removeHookFiles(ws);
    if (madeFolder) removeEmptyFolder(defaultFolder(ws));
    await removeTree(scriptsFolder(ws));
    writeHookState(ws, { wanted: false });
  });
}

export function fillSlots(slots: readonly Slot[]): void {
  for (const { state, path, event } of slots) {
    if (state !== "empty") continue;
    Deno.mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, hookFile(event), 0o755);
  }
}

async function removeConfigHooks(ws: Workspace): Promise<void> {
  const keys = [...(await readGitConfig(ws.git)).keys()];
  for (const name of HOOK_EVENTS.map(configHookName)) {
    if (keys.includes(`hook.${name}.command`)) await removeConfigHook(ws.git, name);
  }
}

async function removeHookFiles(ws: Workspace): Promise<void> {
  // `core.hooksPath` may have been set since, and lefthook renames a hook that is in its way.
  const folders = [defaultFolder(ws), ...(await findSlots(ws)).map(({ path }) => dirname(path))];
  for (const folder of new Set(folders)) {
    for (const event of HOOK_EVENTS) {
      const paths = [join(folder, event), join(folder, `${event}.old`)];
      for (const path of paths) if (isOurs(path, event)) removeFile(path);
    }
  }
}

function defaultFolder(ws: Workspace): string {
  return join(ws.repository.commonDir, "hooks");
}
