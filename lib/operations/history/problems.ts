import { putHooksInPlace } from "../../history/hook_install.ts";
import { hookStatePath, readHookState } from "../../history/hook_state.ts";
import { hooksStatus } from "../../history/hook_status.ts";
import { countUnreadableEvents, dropUnreadableDetails } from "../../store/events.ts";
import { exists } from "../../system/files.ts";
import { plural } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Problem } from "../area.ts";

export async function findHistoryProblems(ws: Workspace): Promise<Problem[]> {
  const problems: Problem[] = [];
  const { state, hooks } = await hooksStatus(ws);
  // A slot that someone else has, or a hook that the user disabled, is not a fault.
  const broken = hooks.filter(({ repairable }) => repairable && state === "installed");
  for (const { event, path, reason } of broken) {
    problems.push({
      code: "hook_inactive",
      subject: path ?? event,
      message: `wt's ${event} hook does not run: ${reason}.`,
      hint: "Run `wt hooks install`, or `wt hooks uninstall` to do without.",
      mend: putHooksInPlace,
    });
  }
  if (exists(hookStatePath(ws)) && !readHookState(ws)) {
    problems.push({
      code: "hook_state_damaged",
      subject: hookStatePath(ws),
      message: "The record of whether wt's hooks are wanted cannot be read.",
      hint: "Run `wt hooks install` or `wt hooks uninstall`.",
    });
  }
  const unreadable = countUnreadableEvents(ws);
  if (unreadable > 0) {
    problems.push({
      code: "history_damaged",
      subject: ws.store.path,
      message: `The details of ${plural(unreadable, "event")} cannot be read.`,
      mend: (ws) => Promise.resolve(dropUnreadableDetails(ws)),
    });
  }
  return problems;
}
