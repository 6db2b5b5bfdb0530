import type { ReviewPin } from "../../lib/delivery/review.ts";
import { usageError } from "../../lib/errors.ts";
import type { Retention } from "../../lib/operations/delivery/retention.ts";
import { parseDuration } from "../../lib/system/duration.ts";
import { type Argument, type Flag, flag, worktreeArgument } from "../command.ts";

export const taskArgument: Argument = {
  ...worktreeArgument,
  brief: "A worktree (default: the current one, or else the previewed one)",
};

export const pinFlags = {
  review: flag.text("id", "Refuse any review but this one; needs --revision"),
  revision: flag.integer("number", "The revision of that review"),
};

export function pinFrom(
  { review: id, revision }: { review?: string; revision?: number },
): ReviewPin | undefined {
  if (id !== undefined && revision !== undefined) return { id, revision };
  if (id === undefined && revision === undefined) return;
  throw usageError("--review and --revision go together", {
    hint: "`wt status` shows the review's id and revision.",
  });
}

export const retainFlag: Flag<Retention | undefined> = flag.parsed(
  "time",
  "Keep the worktree: for a time such as 24h or 3d, or `manual`",
  (text) => {
    try {
      return text === "manual" ? text : parseDuration(text);
    } catch (error) {
      throw new Error(`${(error as Error).message}, or manual`);
    }
  },
);
