import { getConversation, updateConversation } from "../../store/conversations.ts";
import { recordOperation } from "../../store/events.ts";
import { findCheckout, locateWorktree } from "../../store/locate.ts";
import { updateWorktree } from "../../store/ownership.ts";
import type { Workspace } from "../../workspace.ts";

export interface Pinned {
  kind: "worktree" | "conversation";
  /** A worktree's name, or a conversation's id. */
  name: string;
  pinned: boolean;
}

/** Pins or unpins a conversation or a worktree: the current one, without a query. */
export async function setPinned(
  ws: Workspace,
  query: string | undefined,
  pinned: boolean,
): Promise<Pinned> {
  const conversation = query === undefined ? undefined : getConversation(ws, query);
  if (conversation) {
    updateConversation(ws, conversation, { pinned });
    return { kind: "conversation", name: conversation.id, pinned };
  }
  // A worktree whose folder is gone can still have a pin in the way of its retirement.
  const known = (await findCheckout(ws, query))?.worktree;
  const worktree = known?.lifecycle === "active" ? known : await locateWorktree(ws, query);
  if (worktree.pinned !== pinned) {
    recordOperation(ws, pinned ? "pin" : "unpin", updateWorktree(ws, worktree, { pinned }));
  }
  return { kind: "worktree", name: worktree.name, pinned };
}
