import { join } from "node:path";
import type { Context } from "../../context.ts";
import { refusal, usageError } from "../../errors.ts";
import { repositoryIdAt } from "../../journal/identity.ts";
import { listRepositories } from "../../store/repositories.ts";
import { listRetirements, type Retirement, savedFiles } from "../../store/retirements.ts";
import {
  budgetBytes,
  compactIfWorthwhile,
  emptyWriteLog,
  freeUnreferenced,
  MIB,
  storeBudget,
  usedBytes,
} from "../../store/saved_contents.ts";
import { Store } from "../../store/store.ts";
import { warnNearBudget } from "../../retirement/local_backup.ts";
import { retirementsFolder } from "../../retirement/layout.ts";
import { exists } from "../../system/files.ts";
import { formatBytes } from "../../system/text.ts";
import { diskUsage } from "../../system/trees.ts";

export const BUDGET_RANGE_MIB = { min: 1, max: 4096 };

export interface ProjectUsage {
  /** The primary, or the git directory without one. */
  repository: string;
  /** The project's folder in it; "" at the root. */
  project: string;
  name: string;
  /** The repository is no longer where wt last saw it. */
  missing: boolean;
  retirements: number;
  /** Contents that two projects share count for both, and once in the total. */
  savedBytes: number;
  /** These lie in the repository, and do not count against the budget. */
  setAsideBytes: number;
  /** The same for copies of delivered files, which only a restore needs. */
  deliveredBytes: number;
}

export interface StorageUsage {
  usedBytes: number;
  limitBytes: number;
  projects: ProjectUsage[];
}

/** What retirements keep, in every known repository. First frees what nothing refers to. */
export async function storageUsage(context: Context): Promise<StorageUsage> {
  using store = new Store(context.databasePath);
  freeUnreferenced(store);
  compactIfWorthwhile(store);
  emptyWriteLog(store);
  const projects: ProjectUsage[] = [];
  for (const { id, name, commonDir, primary } of listRepositories(store)) {
    const records = listRetirements({ store, repositoryId: id });
    for (const [project, group] of Map.groupBy(records, ({ worktree }) => worktree.project)) {
      const files = group.flatMap(({ localFiles }) => savedFiles(localFiles));
      const sizes = new Map(files.map(({ sha256, size }) => [sha256, size]));
      const { delivered = [], aside = [] } = Object.groupBy(
        group,
        ({ onlyDelivered }) => onlyDelivered ? "delivered" : "aside",
      );
      projects.push({
        repository: primary ?? commonDir,
        project,
        name: join(name, project),
        missing: repositoryIdAt(commonDir) !== id,
        retirements: group.length,
        savedBytes: sizes.values().reduce((sum, size) => sum + size, 0),
        setAsideBytes: await setAsideBytes(context, commonDir, aside),
        deliveredBytes: await setAsideBytes(context, commonDir, delivered),
      });
    }
  }
  warnNearBudget({ context, store });
  return { usedBytes: usedBytes(store), limitBytes: budgetBytes(store), projects };
}

async function setAsideBytes(context: Context, commonDir: string, records: Retirement[]) {
  let total = 0;
  for (const { id, setAside } of records) {
    const folder = join(retirementsFolder(commonDir), id, "files");
    if (setAside.some((path) => exists(join(folder, path)))) {
      total += await diskUsage(context, folder);
    }
  }
  return total;
}

/** Sets the budget for saved local files, which all projects share. */
export function setStorageLimit(context: Context, mebibytes: number): void {
  const { min, max } = BUDGET_RANGE_MIB;
  if (!Number.isInteger(mebibytes) || mebibytes < min || mebibytes > max) {
    throw usageError(`The limit must be a whole number of MiB, from ${min} to ${max}`);
  }
  using store = new Store(context.databasePath);
  store.transaction(() => {
    freeUnreferenced(store);
    const used = usedBytes(store);
    if (mebibytes * MIB < used) {
      throw refusal("limit_below_usage", `Saved files already take ${formatBytes(used)}`, {
        hint: `Choose ${Math.ceil(used / MIB)} or more, or run \`wt storage forget\` first.`,
      });
    }
    storeBudget(store, mebibytes * MIB);
  });
}
