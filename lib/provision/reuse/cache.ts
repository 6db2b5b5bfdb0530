import { join } from "node:path";
import type { Context } from "../../context.ts";
import {
  exists,
  listFolder,
  lstat,
  makePrivateFolder,
  readJson,
  removeTree,
  unlessMissing,
  writeJson,
} from "../../system/files.ts";
import { newId } from "../../system/text.ts";
import { changedSince, cloneTree, diskUsage } from "../../system/trees.ts";
import type { PreparedInstall } from "./prepared.ts";

// Each entry is a folder named after its key, with `entry.json` and the outputs under `files`.
// Entries appear and go by rename, so a reader sees a whole one or none. No task ever writes here.

export const CACHE_LIMIT = 5 * 1024 ** 3;
const MOST_ENTRIES = 200;
const ABANDONED_AFTER_MS = 3_600_000;

/** `prepared` is the reason, when the install turned out to be of no use elsewhere. */
export interface CacheEntry {
  prepared: PreparedInstall | string;
  bytes: number;
}

function cachePath(context: Context, ...parts: string[]): string {
  return join(context.cacheDir, "dependencies", ...parts);
}

export function readCacheEntry(context: Context, key: string): CacheEntry | undefined {
  try {
    return readJson(cachePath(context, key, "entry.json"));
  } catch {
    return; // A cache that cannot be read is an empty one.
  }
}

/** Copies an entry's outputs into a checkout. False if the entry was changed or removed. */
export async function copyFromCache(
  context: Context,
  { key, outputs }: PreparedInstall,
  checkout: string,
): Promise<boolean> {
  const files = cachePath(context, key, "files");
  try {
    for (const output of outputs) {
      await cloneTree(context, join(files, output), join(checkout, output));
    }
    if (!await changedSince(context, [files], cachePath(context, key, "entry.json"))) {
      Deno.utimeSync(cachePath(context, key), new Date(), new Date());
      return true;
    }
  } catch {
    context.signal.throwIfAborted();
  }
  await dropEntry(context, key).catch(() => {});
  return false;
}

/** Stores a prepared install from a checkout that no task has used, or why there is none. */
export async function storeInCache(
  context: Context,
  key: string,
  prepared: PreparedInstall | string,
  checkout: string,
): Promise<void> {
  const partial = cachePath(context, `.${newId()}`);
  makePrivateFolder(join(partial, "files"));
  try {
    for (const output of typeof prepared === "string" ? [] : prepared.outputs) {
      await cloneTree(context, join(checkout, output), join(partial, "files", output));
    }
    const bytes = await diskUsage(context, partial);
    if (bytes > CACHE_LIMIT) return await storeInCache(context, key, "it is too large", checkout);
    writeJson(join(partial, "entry.json"), { prepared, bytes } satisfies CacheEntry);
    if (!readCacheEntry(context, key)) {
      await dropEntry(context, key);
      Deno.renameSync(partial, cachePath(context, key));
    }
  } finally {
    await removeTree(partial);
  }
  await trimCache(context, CACHE_LIMIT);
}

export function cacheUsage(context: Context): { entries: number; bytes: number } {
  const entries = listEntries(context).filter(({ usable }) => usable);
  return { entries: entries.length, bytes: entries.reduce((sum, { bytes }) => sum + bytes, 0) };
}

/** Drops the least recently used entries until the rest fit, and what crashed writers left. */
export async function trimCache(context: Context, limit: number): Promise<void> {
  let total = 0;
  for (const [index, { key, bytes }] of listEntries(context).entries()) {
    total += bytes;
    if (limit === 0 || total > limit || index >= MOST_ENTRIES) await dropEntry(context, key);
  }
  for (const { name } of listFolder(cachePath(context))) {
    const age = Date.now() - lastUsed(context, name);
    if (/^\.[0-9a-f]{12}$/.test(name) && age > ABANDONED_AFTER_MS) {
      await removeTree(cachePath(context, name));
    }
  }
}

/** Most recently used first. */
function listEntries(context: Context): { key: string; bytes: number; usable: boolean }[] {
  return listFolder(cachePath(context)).filter(({ name }) => /^[0-9a-f]{64}$/.test(name))
    .map(({ name: key }) => {
      const entry = readCacheEntry(context, key);
      const usable = typeof entry?.prepared === "object";
      return { key, bytes: entry?.bytes ?? 0, usable, usedAt: lastUsed(context, key) };
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}

function lastUsed(context: Context, name: string): number {
  return lstat(cachePath(context, name))?.mtime?.getTime() ?? 0;
}

async function dropEntry(context: Context, key: string): Promise<void> {
  const trash = cachePath(context, `.${newId()}`);
  unlessMissing(() => Deno.renameSync(cachePath(context, key), trash));
  if (exists(trash)) await removeTree(trash);
}
