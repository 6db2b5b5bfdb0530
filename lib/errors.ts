/** How an error ends a command. `refused` promises that nothing was changed. */
export type ErrorKind = "failed" | "usage" | "refused" | "interrupted";

export interface ErrorParts {
  /** The next step, usually a command to run. */
  hint?: string;
  /** Paths, output or other facts behind the message, one per line. */
  evidence?: string[];
  /** Extra fields for the JSON form of the error. */
  details?: Record<string, unknown>;
  cause?: unknown;
}

/** The one error type that wt throws. `code` is stable; the texts are for people. */
export class WtError extends Error {
  override name = "WtError";
  readonly kind: ErrorKind;
  readonly code: string;
  readonly hint: string | null;
  readonly evidence: string[];
  readonly details: Record<string, unknown>;

  constructor(kind: ErrorKind, code: string, message: string, parts: ErrorParts = {}) {
    super(message, { cause: parts.cause });
    this.kind = kind;
    this.code = code;
    this.hint = parts.hint ?? null;
    this.evidence = parts.evidence ?? [];
    this.details = parts.details ?? {};
  }

  toJSON(): Record<string, unknown> {
    const { code, message, hint, evidence, details } = this;
    return { code, message, hint, evidence, ...details };
  }
}

export function failure(code: string, message: string, parts?: ErrorParts): WtError {
  return new WtError("failed", code, message, parts);
}

export function refusal(code: string, message: string, parts?: ErrorParts): WtError {
  return new WtError("refused", code, message, parts);
}

export function usageError(message: string, parts?: ErrorParts): WtError {
  return new WtError("usage", "usage", message, parts);
}

export function interruption(): WtError {
  return new WtError("interrupted", "interrupted", "Interrupted");
}

export const DATABASE_ADVICE = "If its folder is read-only here, keep it in the repository: " +
  '--database "$(git rev-parse --git-common-dir)/wt-state/state.db" (or set WT_DATABASE).';

/** Faults of the surroundings, which reach us from Deno, git and SQLite only as text. */
const KNOWN_FAULTS: [pattern: RegExp, code: string, hint: string][] = [
  [
    /no space left|disk is full|out of diskspace|unable to write (file|new index)|quota exceeded|couldn't write '.*\.lock'/i,
    "disk_full",
    "Free some disk space (`wt pool drain` frees wt's own), then run the command again.",
  ],
  [
    /database is locked/,
    "database_locked",
    "Another program is writing to wt's database. Close it, then run the command again.",
  ],
  [
    /not a database|disk image is malformed/,
    "database_corrupt",
    "Run `wt doctor` to set the damaged database aside and rebuild it.",
  ],
  [/readonly database|unable to open database|\.db-lock'/, "database_unwritable", DATABASE_ADVICE],
  [
    /permission denied \(os|read-only file system|operation not permitted/i,
    "permission_denied",
    "wt needs write access to the repository's .git folder and to the worktrees' folder.",
  ],
];

/** Recognises a full disk and its kin in another program's message. */
export function knownFault(text: string): { code: string; hint: string } | undefined {
  const fault = KNOWN_FAULTS.find(([pattern]) => pattern.test(text));
  return fault && { code: fault[1], hint: fault[2] };
}

/** Gives any thrown value a code and a next step. */
export function toWtError(cause: unknown): WtError {
  if (cause instanceof WtError) return cause;
  if (cause instanceof DOMException && cause.name === "AbortError") return interruption();
  const message = cause instanceof Error ? cause.message : String(cause);
  const { code, hint } = knownFault(message) ?? {
    code: "unexpected",
    hint: "Run `wt verify` to check the repository. WT_DEBUG=1 shows where this happened.",
  };
  return failure(code, message, { hint, cause });
}

/** Any thrown value as one line, for a notice or a warning. */
export function describeError(cause: unknown): string {
  const { message, evidence } = toWtError(cause);
  return [message, ...evidence.slice(0, 2)].join(": ");
}
