import type { Store } from "./store.ts";
import { Table } from "./table.ts";

/** A repository that wt has been used in, and where it was last seen. */
export interface KnownRepository {
  id: string;
  name: string;
  commonDir: string;
  primary: string | null;
}

const repositories = new Table<KnownRepository>("repositories");

export function listRepositories(store: Store): KnownRepository[] {
  return repositories.select(store, "1 ORDER BY name, commonDir");
}

/** Writes only what changed, so that commands which only look take no write lock. */
export function rememberRepository(store: Store, repository: KnownRepository): void {
  const { id, commonDir, primary } = repository;
  const [known] = repositories.select(store, "id = ?", id);
  if (known?.commonDir !== commonDir || known.primary !== primary) {
    repositories.put(store, repository);
  }
}
