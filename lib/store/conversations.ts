import { newId } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { Table } from "./table.ts";

/** A piece of work attached to a checkout. The checkout never changes. */
export interface Conversation {
  id: string;
  repositoryId: string;
  /** `null` in the primary or an external checkout. */
  worktreeId: string | null;
  checkoutPath: string;
  request: string;
  title: string | null;
  agent: string | null;
  archived: boolean;
  pinned: boolean;
  createdAt: number;
}

/** A worktree, or a checkout that wt does not own. */
export interface ConversationHome {
  id?: string;
  path: string;
}

export interface NewConversation {
  request: string;
  title?: string | null;
  agent?: string | null;
}

const conversations = new Table<Conversation>("conversations", {
  archived: "boolean",
  pinned: "boolean",
});

export function addConversation(
  ws: Workspace,
  home: ConversationHome,
  { request, title = null, agent = null }: NewConversation,
): Conversation {
  const conversation = {
    id: `c-${newId().slice(0, 8)}`,
    repositoryId: ws.repositoryId,
    worktreeId: home.id ?? null,
    checkoutPath: home.path,
    request,
    title,
    agent,
    archived: false,
    pinned: false,
    createdAt: Date.now(),
  };
  conversations.put(ws.store, conversation);
  return conversation;
}

export function getConversation(ws: Workspace, id: string): Conversation | undefined {
  return conversations.select(ws.store, "repositoryId = ? AND id = ?", ws.repositoryId, id)[0];
}

/** A checkout's conversations, oldest first. */
export function conversationsIn(ws: Workspace, home: ConversationHome): Conversation[] {
  const match = home.id ? "worktreeId = ?" : "worktreeId IS NULL AND checkoutPath = ?";
  const where = `repositoryId = ? AND ${match} ORDER BY createdAt`;
  return conversations.select(ws.store, where, ws.repositoryId, home.id ?? home.path);
}

export function updateConversation(
  ws: Workspace,
  conversation: Conversation,
  changes: Partial<Conversation>,
): Conversation {
  return ws.store.transaction(() => {
    const updated = { ...conversation, ...getConversation(ws, conversation.id), ...changes };
    conversations.put(ws.store, updated);
    return updated;
  });
}
