import { failure } from "../../errors.ts";
import {
  type Conversation,
  conversationsIn,
  getConversation,
  updateConversation,
} from "../../store/conversations.ts";
import { recordOperation } from "../../store/events.ts";
import { listLocated, locate, type Located, locatedRetired } from "../../store/locate.ts";
import type { Workspace } from "../../workspace.ts";

export interface Archived {
  /** The conversations that were active until now. */
  archived: Conversation[];
  /** The live worktrees among their checkouts that no active conversation uses any more. */
  unused: Located[];
}

/** The checkout that a conversation is attached to, which may be retired. */
export async function locateConversation(
  ws: Workspace,
  conversation: Conversation,
): Promise<Located> {
  const found = await findHome(ws, conversation);
  if (found) return found;
  const { id, checkoutPath } = conversation;
  throw failure("missing_folder", `The checkout of ${id} is gone from ${checkoutPath}`, {
    hint: "wt did not remove it, so cannot restore it. Start again with `wt new`.",
  });
}

async function findHome(ws: Workspace, { worktreeId, checkoutPath }: Conversation) {
  return [...await listLocated(ws), ...locatedRetired(ws)].find(({ worktree, path, checkout }) =>
    worktreeId ? worktree?.id === worktreeId : checkout && path === checkoutPath
  );
}

/**
 * Archives conversations by id, and all those of each named checkout: of the current one, without
 * a query. It removes nothing.
 */
export async function archiveConversations(ws: Workspace, queries: string[]): Promise<Archived> {
  const chosen = new Map<string, Conversation>();
  const homes = new Map<string, Located>();
  for (const query of queries.length > 0 ? queries : [undefined]) {
    const named = query === undefined ? undefined : getConversation(ws, query);
    const home = named ? await findHome(ws, named) : await locate(ws, query);
    for (const found of named ? [named] : conversationsIn(ws, home!.worktree ?? home!)) {
      chosen.set(found.id, found);
    }
    if (home?.worktree) homes.set(home.worktree.id, home);
  }
  return ws.store.transaction(() => {
    const archived = [...chosen.values()].filter(({ archived }) => !archived)
      .map((conversation) => updateConversation(ws, conversation, { archived: true }));
    for (const { id, worktreeId } of archived) {
      const worktree = homes.get(worktreeId ?? "")?.worktree;
      if (worktree) recordOperation(ws, "archive", worktree, { detail: { conversation: id } });
    }
    const unused = [...homes.values()].filter(({ kind, worktree }) =>
      kind === "worktree" && worktree!.lifecycle === "active" &&
      conversationsIn(ws, worktree!).every(({ archived }) => archived)
    );
    return { archived, unused };
  });
}
