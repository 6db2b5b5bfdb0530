import { warn } from "../../lib/context.ts";
import type { RemovalMode } from "../../lib/operations/area.ts";
import type { Located } from "../../lib/store/locate.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { reviewRetirement } from "./retirement_review.ts";

/** A review on the side of another command, which a blocked worktree does not fail. */
export async function reviewAndTell(
  invocation: Invocation,
  ws: Workspace,
  checkouts: Located[],
  mode: RemovalMode,
): Promise<void> {
  const { errors } = await reviewRetirement(invocation, ws, checkouts, { mode });
  for (const { error } of errors) warn(ws.context, error.message);
}
