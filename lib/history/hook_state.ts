import { CONFIG_HOOKS_SINCE } from "../git/hooks.ts";
import { readJsonIfIntact, writeJson } from "../system/files.ts";
import { VERSION } from "../version.ts";
import { statePath, type Workspace } from "../workspace.ts";

/** What was decided about the repository's hooks. It is shared by every database. */
export interface HookState {
  /** false after `wt hooks uninstall`. */
  wanted: boolean;
  /** The `hookStamp` of the last complete installation. */
  stamp?: string;
  /** wt had to make the repository's hooks folder. */
  madeFolder?: boolean;
}

export function hookStatePath(ws: Workspace): string {
  return statePath(ws, "hooks.json");
}

/** A damaged file reads as none, and the next installation replaces it. */
export function readHookState(ws: Workspace): HookState | undefined {
  return readJsonIfIntact<HookState>(hookStatePath(ws));
}

export function writeHookState(ws: Workspace, state: HookState): void {
  writeJson(hookStatePath(ws), state);
}

export function hookMethod({ repository }: Workspace): "config" | "files" {
  return repository.gitVersion >= CONFIG_HOOKS_SINCE ? "config" : "files";
}

/** Differs when an installation needs redoing: wt or git has changed, or the hooks folder has. */
export function hookStamp(ws: Workspace): string {
  const folder = ws.repository.config.get("core.hookspath");
  return JSON.stringify([VERSION, hookMethod(ws), folder, ws.context.self]);
}
