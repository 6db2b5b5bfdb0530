import { racersWith } from "../../lib/operations/agents/race.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import { shellQuote } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";

/** Call after finishing a worktree, which may have won a race. */
export function offerToDiscardRivals(
  { ui }: Invocation,
  ws: Workspace,
  winner: Worktree,
): Promise<void> {
  const rivals = racersWith(ws, winner).filter(({ id }) => id !== winner.id);
  const names = rivals.map(({ name }) => shellQuote(name)).join(" ");
  if (names) ui.tell(`Its rivals are still there. Put them away with \`wt discard ${names}\`.`);
  return Promise.resolve();
}
