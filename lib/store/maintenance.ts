import { dirname } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { toWtError } from "../errors.ts";
import { exists, makePrivateFolder, unlessMissing } from "../system/files.ts";
import { type SqlValue, Store } from "./store.ts";

/** What is wrong with the database file, if anything. */
export function findDamage(path: string): string | undefined {
  try {
    using store = new Store(path);
    const { quick_check } = store.get<{ quick_check: string }>("PRAGMA quick_check(1)")!;
    return quick_check === "ok" ? undefined : quick_check.split("\n").at(-1);
  } catch (error) {
    const { code, message } = toWtError(error);
    if (code === "database_corrupt") return message;
    throw error;
  }
}

/** Starts a new database with every row that can still be read. Returns where the old one went. */
export function replaceDamaged(path: string): string {
  const aside = `${path}.damaged/${Date.now()}.db`;
  makePrivateFolder(dirname(aside));
  // The main file goes last, so that a new database never meets the old one's log.
  for (const suffix of ["-wal", "-shm", ""]) {
    unlessMissing(() => Deno.renameSync(path + suffix, aside + suffix));
  }
  using store = new Store(path);
  if (!exists(aside)) return aside;
  using damaged = new DatabaseSync(aside, { readOnly: true });
  store.transaction(() => {
    for (const table of tableNames(store)) copyReadableRows(damaged, store, table);
  });
  return aside;
}

function copyReadableRows(damaged: DatabaseSync, store: Store, table: string): void {
  try {
    for (const row of damaged.prepare(`SELECT * FROM "${table}"`).iterate()) {
      const values = Object.values(row) as SqlValue[];
      store.run(`INSERT OR IGNORE INTO "${table}" VALUES (${values.map(() => "?")})`, ...values);
    }
  } catch (error) {
    // The rows before the damage are in; the rest stay in the old file.
    if (toWtError(error).code === "disk_full") throw error;
  }
}

const KEPT_BY_RESET = [
  ...["retirements", "retirementContents", "savedContents", "storageBudget"],
  ...["repositories", "worktrees", "conversations"],
];

/** Empties the database of everything but what restoring a retired worktree needs. */
export function keepOnlyRetirements(store: Store): void {
  store.transaction(() => {
    for (const table of tableNames(store)) {
      if (!KEPT_BY_RESET.includes(table)) store.exec(`DELETE FROM "${table}"`);
    }
    store.exec(`DELETE FROM worktrees WHERE lifecycle = 'active';
      DELETE FROM conversations
      WHERE worktreeId IS NULL OR worktreeId NOT IN (SELECT id FROM worktrees)`);
  });
  store.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

function tableNames(store: Store): string[] {
  const sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'";
  return store.all<{ name: string }>(sql).map(({ name }) => name);
}
