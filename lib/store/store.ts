import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { DATABASE_ADVICE, failure, toWtError } from "../errors.ts";
import { exists, makePrivateFolder } from "../system/files.ts";
import { migrate, notOurDatabase } from "./migrate.ts";

export type SqlValue = SQLInputValue;

const BUSY_TIMEOUT_MS = 5000;

/** The user's SQLite database. Only code in lib/store gives it SQL. */
export class Store implements Disposable {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  #inTransaction = false;

  /** Opens the database, creating or migrating it as needed. */
  constructor(readonly path: string) {
    this.#database = openPrivately(path);
    try {
      this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA secure_delete = ON`);
      migrate(this);
    } catch (error) {
      this.#database.close();
      // Every database of wt's has a lock file, so this is some other file and no damaged one.
      const stranger = toWtError(error).code === "database_corrupt" && !exists(`${path}-lock`);
      throw stranger ? notOurDatabase(path) : error;
    }
  }

  exec(sql: string): void {
    this.#database.exec(sql);
  }

  /** Runs a statement and returns how many rows it changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.#prepare(sql).run(...values).changes);
  }

  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.#prepare(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }

  /** Runs synchronous work under the write lock. A nested call joins the outer transaction. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    this.exec("BEGIN IMMEDIATE");
    this.#inTransaction = true;
    try {
      const result = work();
      this.exec("COMMIT");
      return result;
    } catch (error) {
      // After a full disk SQLite has rolled back by itself.
      if (this.#database.isTransaction) this.exec("ROLLBACK");
      throw error;
    } finally {
      this.#inTransaction = false;
    }
  }

  [Symbol.dispose](): void {
    if (this.#database.isOpen) this.#database.close();
  }

  #prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, statement = this.#database.prepare(sql));
    return statement;
  }
}

function openPrivately(path: string): DatabaseSync {
  try {
    makePrivateFolder(dirname(path));
    // Closing any handle drops the process's SQLite locks, so an existing file is not opened.
    if (!exists(path)) Deno.openSync(path, { create: true, write: true, mode: 0o600 }).close();
    return new DatabaseSync(path);
  } catch (cause) {
    const { code, message } = toWtError(cause);
    if (code === "disk_full") throw cause;
    throw failure("database_unwritable", `Cannot write wt's database at ${path}`, {
      evidence: [message],
      hint: DATABASE_ADVICE,
      cause,
    });
  }
}
