import { failure } from "../errors.ts";
import worktrees from "./migrations/001_worktrees.sql" with { type: "text" };
import retirements from "./migrations/002_retirements.sql" with { type: "text" };
import history from "./migrations/003_history.sql" with { type: "text" };
import agents from "./migrations/004_agents.sql" with { type: "text" };
import type { Store } from "./store.ts";

/** A released migration never changes. Add a new one. */
const MIGRATIONS = [worktrees, retirements, history, agents];

/** "wtdb", so that another program's database is never mistaken for ours. */
const APPLICATION_ID = 0x77746462;

export function migrate(store: Store): void {
  if (readVersion(store) === MIGRATIONS.length) return;
  // Switching to WAL ignores the busy timeout, so first users of a database take turns.
  using turn = Deno.openSync(`${store.path}-lock`, { create: true, write: true, mode: 0o600 });
  turn.lockSync(true);
  store.exec("PRAGMA journal_mode = WAL");
  store.transaction(() => {
    for (const sql of MIGRATIONS.slice(readVersion(store))) store.exec(sql);
    store.exec(`PRAGMA application_id = ${APPLICATION_ID}`);
    store.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}

function readVersion(store: Store): number {
  const { version, application } = store.get<{ version: number; application: number }>(
    `SELECT user_version AS version, application_id AS application
     FROM pragma_user_version, pragma_application_id`,
  )!;
  if (version > MIGRATIONS.length) {
    throw failure("database_too_new", `${store.path} was written by a newer wt`, {
      evidence: [`Its format is ${version}; this wt reads up to ${MIGRATIONS.length}.`],
      hint: "Upgrade wt. The database was not changed.",
    });
  }
  // One statement, so that it cannot straddle another process's first migration.
  const foreign = "SELECT 1 FROM sqlite_schema, pragma_application_id WHERE application_id <> ?";
  if (application !== APPLICATION_ID && store.get(foreign, APPLICATION_ID)) {
    throw notOurDatabase(store.path);
  }
  return version;
}

export function notOurDatabase(path: string): Error {
  return failure("database_foreign", `${path} is not a database of wt's`, {
    hint: "Give --database or WT_DATABASE another path, or move the file. It was not changed.",
  });
}
