import { type Context, warn } from "../../context.ts";
import { failure, refusal } from "../../errors.ts";
import { repositoryIdAt } from "../../journal/identity.ts";
import { beginIntent, carryOut, listIntents, type Resumer } from "../../journal/intents.ts";
import { withLock, worktreeLock } from "../../journal/locks.ts";
import { cleanUp } from "../../retirement/cleanup.ts";
import { dropRetirement } from "../../retirement/removal.ts";
import { listRepositories } from "../../store/repositories.ts";
import {
  deleteRetiredWorktree,
  deleteRetirement,
  listRetirements,
  type Retirement,
  retirementsOf,
} from "../../store/retirements.ts";
import {
  compactIfWorthwhile,
  emptyWriteLog,
  freeUnreferenced,
} from "../../store/saved_contents.ts";
import { Store } from "../../store/store.ts";
import { getWorktree } from "../../store/worktrees.ts";
import type { Workspace } from "../../workspace.ts";
import { AREAS } from "../areas.ts";
import { cleanupNotice, keptCleanups } from "./notices.ts";
import { locateRetired } from "./retired.ts";

/** Some or all of one worktree's retirements, to be dropped. */
export interface Forgetting {
  name: string;
  worktreeId: string;
  retirements: string[];
  /** When the last of them was made. */
  retiredAt: string;
}

export type ForgetSelection = { names: string[] } | { olderThanMs: number };

export async function planForgetting(
  ws: Workspace,
  selection: ForgetSelection,
): Promise<Forgetting[]> {
  if ("olderThanMs" in selection) {
    const cutoff = Date.now() - selection.olderThanMs;
    return byWorktree(listRetirements(ws).filter(({ retiredAt }) => retiredAt <= cutoff));
  }
  const records: Retirement[] = [];
  for (const name of selection.names) {
    const found = retirementsOf(ws, await locateRetired(ws, name));
    if (found.length === 0) {
      throw failure("not_retired", `${name} has no retirement`, { hint: "See `wt storage`." });
    }
    records.push(...found);
  }
  return byWorktree(records);
}

function byWorktree(records: Retirement[]): Forgetting[] {
  return [...Map.groupBy(records, ({ worktree }) => worktree.id)].map(([worktreeId, group]) => ({
    name: group[0]!.worktree.name,
    worktreeId,
    retirements: [...new Set(group.map(({ id }) => id))],
    retiredAt: new Date(group[0]!.retiredAt).toISOString(),
  }));
}

/** Drops the planned retirements for good. A retired worktree that has none left goes too. */
export async function forgetRetirements(ws: Workspace, plan: Forgetting[]): Promise<void> {
  const ids = plan.flatMap(({ retirements }) => retirements);
  // A removed folder that still waits for deletion holds the same secrets.
  for (const id of ids) await cleanUp(ws, id);
  const kept = keptCleanups(ws).find(({ retirement }) => ids.includes(retirement.id));
  if (kept) {
    const { code, message, hint } = cleanupNotice(kept);
    const title = `${kept.retirement.worktree.name} cannot be forgotten yet`;
    throw refusal(code, title, { evidence: [message], hint });
  }
  for (const { name, worktreeId, retirements } of plan) {
    await withLock(ws, worktreeLock({ id: worktreeId }), async (ws) => {
      if (listIntents(ws).some((intent) => intent.worktreeId === worktreeId)) {
        throw failure(
          "recovery_required",
          `An interrupted command still needs the data of ${name}`,
          {
            hint: "Run `wt doctor`.",
          },
        );
      }
      const intent = beginIntent(ws, "forget", worktreeId, retirements);
      await carryOut(ws, intent, resumeForgetting, () => resumeForgetting(ws, intent));
    });
  }
}

export const resumeForgetting: Resumer<string[]> = async (ws, { worktreeId, data }) => {
  for (const id of data) await dropRetirement(ws, id);
  const worktree = getWorktree(ws.store, worktreeId);
  if (worktree?.lifecycle === "retired" && retirementsOf(ws, worktree).length === 0) {
    for (const area of AREAS) await area.forget?.(ws, worktree);
    deleteRetiredWorktree(ws, worktreeId);
  }
  scrub(ws);
};

/** The retirements of repositories that are no longer where wt last saw them. */
export function planForgettingMissing(context: Context): Forgetting[] {
  using store = new Store(context.databasePath);
  return byWorktree(
    listRepositories(store).filter(({ id, commonDir }) => repositoryIdAt(commonDir) !== id)
      .flatMap(({ id }) => listRetirements({ store, repositoryId: id })),
  );
}

/** Drops the database's part of them, which is all that wt can still reach. */
export function forgetMissing(context: Context, plan: Forgetting[]): void {
  using store = new Store(context.databasePath);
  store.transaction(() => {
    for (const { worktreeId, retirements } of plan) {
      for (const id of retirements) deleteRetirement({ store }, id);
      deleteRetiredWorktree({ store }, worktreeId);
    }
    freeUnreferenced(store);
  });
  scrub({ context, store });
}

function scrub({ context, store }: Pick<Workspace, "context" | "store">): void {
  compactIfWorthwhile(store);
  if (emptyWriteLog(store)) return;
  warn(context, "A reader keeps old pages in the database's log. Run `wt storage` to erase them.");
}
