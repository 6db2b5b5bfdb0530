import type { Store } from "./store.ts";

// The contents of saved local files, once each for all projects, by their SHA-256.

export const MIB = 1 << 20;
const DEFAULT_BUDGET = 64 * MIB;

const REFERENCED = "sha256 IN (SELECT sha256 FROM retirementContents)";

export function putContent(store: Store, sha256: string, bytes: Uint8Array): void {
  // The update mends a damaged copy.
  const sql = `INSERT INTO savedContents VALUES (?, ?)
    ON CONFLICT DO UPDATE SET bytes = excluded.bytes WHERE bytes <> excluded.bytes`;
  store.run(sql, sha256, bytes);
}

export function getContent(store: Store, sha256: string): Uint8Array<ArrayBuffer> | undefined {
  const sql = "SELECT bytes FROM savedContents WHERE sha256 = ?";
  return store.get<{ bytes: Uint8Array<ArrayBuffer> }>(sql, sha256)?.bytes;
}

export function hasContent(store: Store, sha256: string): boolean {
  return store.get("SELECT 1 FROM savedContents WHERE sha256 = ?", sha256) !== undefined;
}

export function usedBytes(store: Store): number {
  return store.get<{ n: number }>("SELECT total(length(bytes)) AS n FROM savedContents")!.n;
}

export function budgetBytes(store: Store): number {
  return store.get<{ bytes: number }>("SELECT bytes FROM storageBudget")?.bytes ?? DEFAULT_BUDGET;
}

export function storeBudget(store: Store, bytes: number): void {
  store.run("INSERT OR REPLACE INTO storageBudget VALUES (1, ?)", bytes);
}

/** Deletes the contents that no retirement refers to, and returns their size. */
export function freeUnreferenced(store: Store): number {
  if (!store.get(`SELECT 1 FROM savedContents WHERE NOT ${REFERENCED}`)) return 0;
  return store.transaction(() => {
    const before = usedBytes(store);
    store.run(`DELETE FROM savedContents WHERE NOT ${REFERENCED}`);
    return before - usedBytes(store);
  });
}

/** Shrinks the file when at least a quarter of it, and a mebibyte, is free. */
export function compactIfWorthwhile(store: Store): boolean {
  const { free, size } = store.get<{ free: number; size: number }>(
    `SELECT freelist_count * page_size AS free, page_count * page_size AS size
     FROM pragma_freelist_count, pragma_page_count, pragma_page_size`,
  )!;
  if (free < MIB || free < size / 4) return false;
  store.exec("VACUUM");
  emptyWriteLog(store);
  return true;
}

/** The write-ahead log keeps old pages, secrets included. False if a reader is in the way. */
export function emptyWriteLog(store: Store): boolean {
  return store.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")!.busy === 0;
}
