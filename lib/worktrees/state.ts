import { isHeldByAnother, worktreeLock } from "../journal/locks.ts";
import type { Located } from "../store/locate.ts";
import type { DeliveryState } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";

export type State =
  | DeliveryState
  | "primary"
  | "external"
  | "spare"
  | "missing"
  | "setting-up"
  | "needs-setup"
  | "broken"
  | "retiring"
  | "retired";

/** The one word that users see. */
export function stateOf(ws: Workspace, { kind, checkout, worktree }: Located): State {
  if (worktree?.lifecycle === "retiring") return "retiring";
  if (worktree?.lifecycle === "retired") {
    const { delivery } = worktree;
    return delivery === "delivered" || delivery === "discarded" ? delivery : "retired";
  }
  if (!checkout || checkout.prunable) return "missing";
  if (!worktree || kind === "primary") return kind === "primary" ? "primary" : "external";
  if (worktree.delivery !== "working" || worktree.setup === "done") return worktree.delivery;
  if (worktree.setup === "pending") return "needs-setup";
  // A setup whose process was killed still says "running".
  const alive = worktree.setup === "running" && isHeldByAnother(ws, worktreeLock(worktree));
  return alive ? "setting-up" : "broken";
}
