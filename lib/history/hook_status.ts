import { isEnabled, readGitConfig } from "../git/config.ts";
import type { Workspace } from "../workspace.ts";
import {
  areScriptsCurrent,
  chainLine,
  HOOK_EVENTS,
  hookCommand,
  type HookEvent,
} from "./hook_scripts.ts";
import { findSlots, type Slot } from "./hook_slots.ts";
import { hookMethod, readHookState } from "./hook_state.ts";
import { currentSpoolFile } from "./spool.ts";

export interface HookStatus {
  event: HookEvent;
  active: boolean;
  /** The hook's file; `null` for a config hook. */
  path: string | null;
  /** Why it is not active. */
  reason: string | null;
  /** `wt hooks install` would make it active. */
  repairable: boolean;
  /** Where wt may not write: the line that the user can add, and to which file. */
  manual: { file: string; line: string } | null;
}

export interface HooksStatus {
  /** `uninstalled` is remembered: `wt new` leaves it so. */
  state: "installed" | "uninstalled" | "never-installed";
  method: "config" | "files";
  /** With a relative `core.hooksPath`, each checkout has entries of its own. */
  hooks: HookStatus[];
}

export function configHookName(event: HookEvent): string {
  return `wt-${event}`;
}

/** Which of wt's git hooks run, and why the others do not. */
export async function hooksStatus(ws: Workspace): Promise<HooksStatus> {
  const saved = readHookState(ws);
  const state = !saved ? "never-installed" : saved.wanted ? "installed" : "uninstalled";
  const method = hookMethod(ws);
  const found = method === "config" ? await configHooks(ws) : (await findSlots(ws)).map(fileHook);
  const fault = {
    "never-installed": "not installed",
    uninstalled: "uninstalled",
    installed: areScriptsCurrent(ws) && currentSpoolFile(ws)
      ? undefined
      : "wt's scripts are missing or out of date",
  }[state];
  const hooks = found.map((hook) =>
    fault ? { ...hook, active: false, reason: fault, repairable: !hook.manual, manual: null } : hook
  );
  return { state, method, hooks };
}

const MISSING = "it is missing, or was changed";

async function configHooks(ws: Workspace): Promise<HookStatus[]> {
  const config = await readGitConfig(ws.git);
  return HOOK_EVENTS.map((event) => {
    const key = `hook.${configHookName(event)}`;
    const present = config.get(`${key}.event`) === event &&
      config.get(`${key}.command`) === hookCommand(event);
    const off = [`${key}.enabled`, `hook.${event}.enabled`]
      .find((key) => config.has(key) && !isEnabled(config, key));
    const reason = !present ? MISSING : off ? `${off} is false` : null;
    return { event, active: !reason, path: null, reason, repairable: !present, manual: null };
  });
}

function fileHook({ event, path, state, reason, editable }: Slot): HookStatus {
  const active = state === "ours" || state === "chained";
  const manual = state === "blocked" ? { file: editable, line: chainLine(event) } : null;
  const repairable = state === "empty";
  return { event, active, path, reason: repairable ? MISSING : reason ?? null, repairable, manual };
}
