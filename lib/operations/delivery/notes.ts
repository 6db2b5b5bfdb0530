import type { Condition } from "../../delivery/codes.ts";
import type { TaskContent } from "../../delivery/delta.ts";
import { toWtError } from "../../errors.ts";
import type { Head } from "../../git/head.ts";
import type { Worktree } from "../../store/worktrees.ts";
import { abridge } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Row } from "../area.ts";

/** What the notes on all rows share. */
export interface Survey {
  /** Keeps the objects that looking makes out of the repository. */
  ws: Workspace;
  primary: Head | undefined;
  /** Reads each task at most once. */
  contentOf(worktree: Worktree): Promise<TaskContent>;
}

export function note({ listed }: Row, condition: Condition, label?: string): void {
  const { code, message, hint, paths = [], details } = condition;
  const where = paths.length > 0 ? ` (${abridge(paths, 4).join(", ")})` : "";
  const notice = { code, message: `${message}${where}.`, hint, label, paths, ...details };
  listed.notices.push(notice);
}

/** One damaged task must not hide the others, nor pass for one without conflicts. */
export async function orUnreadable(ws: Workspace, row: Row | undefined, look: () => Promise<void>) {
  try {
    await look();
  } catch (error) {
    ws.context.signal.throwIfAborted();
    const { kind, code, message, hint } = toWtError(error);
    const refused = kind === "refused";
    const condition = { code: refused ? code : "unreadable", message, hint: hint ?? "" };
    if (row) note(row, condition, refused ? "unchecked" : "unreadable");
  }
}
