import { relative } from "node:path";
import { inform } from "../../context.ts";
import { fillSlots, putHooksInPlace, takeHooksAway } from "../../history/hook_install.ts";
import { findSlots } from "../../history/hook_slots.ts";
import { hookStamp, readHookState } from "../../history/hook_state.ts";
import { type HooksStatus, hooksStatus } from "../../history/hook_status.ts";
import { withLock } from "../../journal/locks.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { isWithin } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import { updateHistory, updateHistoryIfCheap } from "./catch_up.ts";

export { type HooksStatus, hooksStatus, type HookStatus } from "../../history/hook_status.ts";

/** Sets up wt's git hooks for every checkout. It never touches someone else's hook. */
export async function installHooks(ws: Workspace): Promise<HooksStatus> {
  await putHooksInPlace(ws);
  await updateHistory(ws);
  return await hooksStatus(ws);
}

/** Removes wt's git hooks, and keeps `wt new` from installing them again. The history stays. */
export async function uninstallHooks(ws: Workspace): Promise<HooksStatus> {
  await takeHooksAway(ws);
  return await hooksStatus(ws);
}

/** Installs the hooks for the first time and says so, or quietly renews an installation. */
export async function installHooksUnasked(ws: Workspace): Promise<void> {
  const first = await withLock(ws, "repository", async (ws) => {
    const state = readHookState(ws);
    if (state && (!state.wanted || state.stamp === hookStamp(ws))) return false;
    await putHooksInPlace(ws);
    return !state?.stamp;
  });
  if (!first) return;
  const [{ hooks }] = await Promise.all([hooksStatus(ws), updateHistoryIfCheap(ws)]);
  if (hooks.some(({ active }) => active)) {
    inform(ws.context, "Installed git hooks for `wt log`; `wt hooks uninstall` removes them");
  }
  for (const [event, entries] of Map.groupBy(hooks, ({ event }) => event)) {
    const { reason, manual } = entries[0]!;
    if (!manual) continue;
    inform(ws.context, `No ${event} hook: ${reason}. wt works without it.`);
    inform(ws.context, `To have it, add this line to ${shownPath(ws, manual.file)}:`);
    inform(ws.context, `  ${manual.line}`);
  }
}

/** For a hooks folder that each checkout has for itself, as husky's is. */
export async function installHooksIn(ws: Workspace, { path }: Worktree): Promise<void> {
  fillSlots(await findSlots(ws, path));
}

/** Relative where the path lies below the current folder. */
export function shownPath({ context: { cwd } }: Workspace, path: string): string {
  return isWithin(path, cwd) ? relative(cwd, path) : path;
}
