import { isAbsolute } from "node:path";
import { fileURLToPath } from "node:url";
import launch from "../../hooks/launch.sh" with { type: "text" };
import record from "../../hooks/record.sh" with { type: "text" };
import { makePrivateFolder, readText, writeAtomically } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import { statePath, type Workspace } from "../workspace.ts";

export const HOOK_EVENTS = ["post-checkout", "reference-transaction"] as const;
export type HookEvent = typeof HOOK_EVENTS[number];

const HEADER = "#!/bin/sh\n# Written by `wt hooks install`. `wt hooks uninstall` removes it.\n";

function launchLines(event: HookEvent): string[] {
  return launch.replace("@EVENT@", event).split("\n").filter((line) => /^[^#]/.test(line));
}

/** The content of a file in the hooks folder. */
export function hookFile(event: HookEvent): string {
  return `${HEADER}${launchLines(event).join("\n")}\n`;
}

/** The command of a config hook. Git appends the arguments, which the final `:` swallows. */
export function hookCommand(event: HookEvent): string {
  return `${launchLines(event).join("; ")}; :`;
}

/** The line for someone else's hook to run ours. It does nothing once wt's scripts are gone. */
export function chainLine(event: HookEvent): string {
  const script = `$(git rev-parse --git-common-dir)/wt-state/hooks/${event}`;
  return `sh "${script}" "$@" 2>/dev/null || :`;
}

/** Whether a hook has that line, or is ours with the user's additions. */
export function isChained(event: HookEvent, text: string): boolean {
  return new RegExp(`^[^#\\n]*wt-state/hooks/(${event}|record\\.sh)`, "m").test(text);
}

/** Runs this wt, or nothing once it has been moved or removed. */
function wtLauncher({ context: { self } }: Workspace): string {
  const files = self.map((word) => word.startsWith("file:") ? fileURLToPath(word) : word);
  const guards = files.filter(isAbsolute).map((path) => `[ -e ${shellQuote(path)} ] || exit 0\n`);
  return `${HEADER}${guards.join("")}exec ${self.map(shellQuote).join(" ")} "$@"\n`;
}

export function scriptsFolder(ws: Workspace): string {
  return statePath(ws, "hooks");
}

function recordingScripts(): [name: string, content: string][] {
  return [["record.sh", record], ...HOOK_EVENTS.map((e): [string, string] => [e, hookFile(e)])];
}

export function writeScripts(ws: Workspace): void {
  makePrivateFolder(scriptsFolder(ws));
  for (const [name, content] of [...recordingScripts(), ["wt", wtLauncher(ws)] as const]) {
    writeAtomically(statePath(ws, "hooks", name), content, 0o700);
  }
}

export function areScriptsCurrent(ws: Workspace): boolean {
  return recordingScripts().every(([name, text]) =>
    readText(statePath(ws, "hooks", name)) === text
  );
}
