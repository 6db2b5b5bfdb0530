import { racersWith } from "../../lib/operations/agents/race.ts";
import { listLocated } from "../../lib/store/locate.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import { shellQuote } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";

/** Call after finishing a worktree, which may have won a race. */
export async function offerToDiscardRivals(
  invocation: Invocation<{ yes?: boolean }>,
  ws: Workspace,
  winner: Worktree,
): Promise<void> {
  const { ui, flags } = invocation;
  const rivals = racersWith(ws, winner)
    .filter(({ id, delivery }) => id !== winner.id && delivery !== "delivered");
  if (rivals.length === 0) return;
  const names = rivals.map(({ name }) => shellQuote(name)).join(" ");
  if (!ui.interactive || ui.json || flags.yes) {
    return ui.tell(`The rest of its race is still there. To put it away: wt discard ${names}`);
  }
  ui.tell({ text: `${winner.name} won its race. The others can be discarded:`, style: "bold" });
  const { reviewAndTell } = await import("./review_and_tell.ts");
  const located = (await listLocated(ws))
    .filter(({ worktree }) => rivals.some(({ id }) => id === worktree?.id));
  await reviewAndTell(invocation, ws, located, "discard");
}
