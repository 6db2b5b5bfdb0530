import type { Context } from "../../context.ts";
import { failure, refusal, toWtError } from "../../errors.ts";
import { runChores } from "../../journal/chores.ts";
import { describeBlocker } from "../../retirement/blockers.ts";
import { listLocated } from "../../store/locate.ts";
import { keepOnlyRetirements } from "../../store/maintenance.ts";
import { homeDatabase } from "../../store/ownership.ts";
import { Store } from "../../store/store.ts";
import { realPath } from "../../system/files.ts";
import { findChore } from "../areas.ts";
import { inEveryRepository } from "../every_repository.ts";
import { drainSpares } from "../pool/manage.ts";
import {
  applyRetirement,
  planRetirement,
  type RetirementPlan,
  type RetirementResult,
} from "../retire.ts";

/** How each of the database's worktrees would be discarded. */
export async function planReset(context: Context): Promise<RetirementPlan[]> {
  const plans = await inEveryRepository(context, async (ws) => {
    const plans = [];
    for (const located of await listLocated(ws)) {
      if (!located.worktree || located.kind === "primary") continue;
      // Every database takes in a repository's worktrees, but only their own may reset them.
      const home = homeDatabase(ws, located.worktree);
      if (home && realPath(home) !== realPath(context.databasePath)) continue;
      plans.push(await planRetirement(ws, located, { mode: "discard" }));
    }
    return plans;
  });
  return plans.flat();
}

/** Discards the planned worktrees, then empties the database of all but the retirements. */
export async function applyReset(
  context: Context,
  plans: RetirementPlan[],
): Promise<RetirementResult[]> {
  const blocked = plans.filter(({ blockers }) => blockers.length > 0);
  if (blocked.length > 0) {
    throw refusal(blocked[0]!.blockers[0]!.code, "Nothing was reset: not every worktree can go", {
      evidence: blocked.flatMap(({ name, blockers }) =>
        blockers.flatMap((
          blocker,
        ) => [`${name}:`, ...describeBlocker(blocker), `  next: ${blocker.hint}`])
      ),
      hint: "Deal with each, then run the command again.",
      details: { blocked },
    });
  }
  const results: RetirementResult[] = [];
  await inEveryRepository(context, async (ws) => {
    const here = new Set((await listLocated(ws)).map(({ worktree }) => worktree?.id));
    for (const plan of plans.filter(({ worktreeId }) => here.has(worktreeId!))) {
      results.push(
        await applyRetirement(ws, plan, { operation: "reset" }).catch((cause) => {
          const { kind, code, message, evidence } = toWtError(cause);
          if (kind === "interrupted" || results.length === 0) throw cause;
          throw failure(code, `The reset stopped after ${results.length} of ${plans.length}`, {
            evidence: [message, ...evidence],
            hint: "Deal with it, then run the command again.",
          });
        }),
      );
    }
    await runChores(ws, findChore, { wait: true });
    await drainSpares(ws);
  });
  using store = new Store(context.databasePath);
  keepOnlyRetirements(store);
  return results;
}
