import { refusal, toWtError, type WtError } from "../errors.ts";
import { abridge } from "../system/text.ts";

/** A reason to keep a worktree, with a stable code and the command to run next. */
export interface Blocker {
  code: string;
  message: string;
  /** The paths, processes or conversations concerned. */
  paths: string[];
  hint: string;
}

/** A blocker if there are paths to name, and otherwise none. */
export function blockOn(paths: string[], code: string, message: string, hint: string): Blocker[] {
  return paths.length > 0 ? [{ code, message, paths, hint }] : [];
}

/** A check that could not run blocks, like one that found something. */
export function failedCheck(cause: unknown): Blocker {
  const { kind, code, message, evidence, hint } = toWtError(cause);
  if (kind === "interrupted") throw cause;
  return {
    code: code === "unreadable" ? code : "check_failed",
    message: `A check could not run: ${message}`,
    paths: evidence,
    hint: hint ?? "Fix the cause, then run the command again.",
  };
}

export function describeBlocker({ message, paths }: Blocker): string[] {
  return [message, ...abridge(paths).map((path) => `  ${path}`)];
}

/** The same, with its next step. */
export function explainBlocker(blocker: Blocker): string[] {
  return [...describeBlocker(blocker), `  next: ${blocker.hint}`];
}

/** One refusal for all of a worktree's blockers. It takes the code and the hint of the first. */
export function blockedError(name: string, blockers: Blocker[]): WtError {
  const several = blockers.length > 1;
  return refusal(blockers[0]!.code, `${name} was kept`, {
    evidence: blockers.flatMap(several ? explainBlocker : describeBlocker),
    hint: several ? "Deal with each, then run the command again." : blockers[0]!.hint,
    details: { name, blockers },
  });
}
