import { landingOf } from "../../retirement/landed.ts";
import { Targets } from "../../retirement/targets.ts";
import { listLocated, type Located } from "../../store/locate.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import type { Workspace } from "../../workspace.ts";
import { examine, type RetirementPlan } from "./plan.ts";

async function ownWorktrees(ws: Workspace): Promise<Located[]> {
  return (await listLocated(ws)).filter(({ kind }) => kind === "worktree");
}

/** Each live worktree, with a quick plan that says whether it is ready to retire. */
export async function retirementCandidates(
  ws: Workspace,
): Promise<{ located: Located; plan: RetirementPlan }[]> {
  return await mapConcurrently(await ownWorktrees(ws), async (located) => {
    const { plan } = await examine(ws, located, { mode: "retire", deep: false });
    return { located, plan };
  });
}

/** The worktrees whose own commits have all landed. Offline, the last fetch decides. */
export async function landedWorktrees(
  ws: Workspace,
  targets: Targets = new Targets(),
): Promise<Located[]> {
  const landed = await mapConcurrently(await ownWorktrees(ws), async (located) => {
    const { worktree, branch, checkout } = located;
    const tip = checkout?.head;
    if (!tip || tip === worktree!.baseOid) return [];
    for (const { oid } of await targets.of(ws, worktree!, branch)) {
      if (oid && await landingOf(ws, worktree!, { tip, branch }, oid) === "landed") {
        return [located];
      }
    }
    return [];
  });
  return landed.flat();
}
