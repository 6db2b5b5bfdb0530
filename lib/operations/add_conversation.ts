import {
  addConversation,
  type Conversation,
  type NewConversation,
} from "../store/conversations.ts";
import { type Located, locatePresent } from "../store/locate.ts";
import type { Workspace } from "../workspace.ts";
import { requireTaskWithinLimit } from "./create.ts";

/** Attaches a new conversation to an existing checkout: the current one, without a query. */
export async function startConversation(
  ws: Workspace,
  query: string | undefined,
  details: NewConversation,
): Promise<{ located: Located; conversation: Conversation }> {
  requireTaskWithinLimit(details.request);
  const located = await locatePresent(ws, query);
  return { located, conversation: addConversation(ws, located.worktree ?? located, details) };
}
