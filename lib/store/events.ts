import type { Workspace } from "../workspace.ts";
import type { SqlValue } from "./store.ts";
import { Table } from "./table.ts";
import type { Worktree } from "./worktrees.ts";

export interface StoredEvent {
  id: number;
  repositoryId: string;
  time: number;
  kind: string;
  worktreeId: string | null;
  worktree: string | null;
  branch: string | null;
  oldOid: string | null;
  newOid: string | null;
  /** Further fields for `wt log --json`. Never file contents. */
  detail: Record<string, unknown>;
}

export type NewEvent = Omit<StoredEvent, "id" | "repositoryId">;
export type OperationFacts = Partial<Pick<StoredEvent, "oldOid" | "newOid" | "detail">>;

const events = new Table<NewEvent & Partial<StoredEvent>>("events", { detail: "json" });

/** Puts one of wt's own operations on record. `kind` is the command's name, such as "retire". */
export function recordOperation(
  ws: Workspace,
  kind: string,
  { id, name, branch }: Worktree,
  { oldOid = null, newOid = null, detail = {} }: OperationFacts = {},
): void {
  const time = Date.now();
  addEvent(ws, { time, kind, worktreeId: id, worktree: name, branch, oldOid, newOid, detail });
}

export function addEvent({ store, repositoryId }: Workspace, event: NewEvent): void {
  let { time } = event;
  // Reflogs and some `date` programs count whole seconds. Such an event must not jump the queue.
  if (time % 1000 === 0) {
    const sql =
      "SELECT max(time) AS last FROM events WHERE repositoryId = ? AND time BETWEEN ? AND ?";
    time = store.get<{ last: number | null }>(sql, repositoryId, time, time + 999)!.last ?? time;
  }
  events.put(store, { ...event, time, repositoryId });
}

export interface EventQuery {
  /** Any of these. Empty means no condition. */
  worktreeIds?: readonly string[];
  kinds?: readonly string[];
  branch?: string;
  since?: number;
  limit: number;
}

/** Newest first. */
export function selectEvents(ws: Workspace, query: EventQuery): StoredEvent[] {
  const { worktreeIds = [], kinds = [], branch, since = 0, limit } = query;
  const each = (values: readonly string[]) => values.length ? [...new Set(values)] : [undefined];
  // One query for each value reads an index in order and stops early. `IN` would sort every match.
  const found = each(worktreeIds).flatMap((worktreeId) =>
    each(kinds).flatMap((kind) => {
      const equal = Object.entries({ repositoryId: ws.repositoryId, worktreeId, branch, kind })
        .filter((pair): pair is [string, string] => pair[1] !== undefined);
      const index = worktreeId ? "Worktree" : branch ? "Branch" : kind ? "Kind" : "Time";
      const values: SqlValue[] = [...equal.map(([, value]) => value), since, limit];
      return ws.store.all<StoredEvent & { detail: string }>(
        `SELECT * FROM events INDEXED BY eventsBy${index}
         WHERE ${equal.map(([column]) => `${column} = ?`).join(" AND ")} AND time >= ?
         ORDER BY time DESC, id DESC LIMIT ?`,
        ...values,
      );
    })
  );
  return found.sort((a, b) => b.time - a.time || b.id - a.id).slice(0, limit)
    .map((event) => ({ ...event, detail: JSON.parse(event.detail) }));
}

export function deleteEventsOf({ store, repositoryId }: Workspace, { id }: Worktree): void {
  store.run("DELETE FROM events WHERE repositoryId = ? AND worktreeId = ?", repositoryId, id);
}

/** How many events `wt log` could not show. */
export function countUnreadableEvents({ store, repositoryId }: Workspace): number {
  const sql =
    "SELECT count(*) AS count FROM events WHERE repositoryId = ? AND NOT json_valid(detail)";
  return store.get<{ count: number }>(sql, repositoryId)!.count;
}

export function dropUnreadableDetails({ store, repositoryId }: Workspace): void {
  const sql = "UPDATE events SET detail = '{}' WHERE repositoryId = ? AND NOT json_valid(detail)";
  store.run(sql, repositoryId);
}
