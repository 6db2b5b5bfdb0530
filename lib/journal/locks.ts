import { step } from "../context.ts";
import { sleep } from "../system/concurrency.ts";
import { lstat, makePrivateFolder, removeFile, unlessMissing } from "../system/files.ts";
import { statePath, type Workspace } from "../workspace.ts";

/** In the order in which they may be taken. The database's own lock comes last. */
const LOCK_ORDER = ["task", "worktree", "primary", "repository"] as const;

/** `task:<name>` keeps two processes from doing one job, such as a chore, at once. */
export type LockName = `task:${string}` | `worktree:${string}` | "primary" | "repository";

export function worktreeLock({ id }: { id: string }): LockName {
  return `worktree:${id}`;
}

/**
 * Runs `work` under a lock that the system frees if we are killed. `work` gets a workspace that
 * knows the lock is held, and must use that one, or a nested call would wait for itself.
 */
export async function withLock<T>(
  ws: Workspace,
  name: LockName,
  work: (ws: Workspace) => T | Promise<T>,
): Promise<T> {
  if (ws.heldLocks.includes(name)) return await work(ws);
  const later = ws.heldLocks.find((held) => rank(held) > rank(name));
  if (later) throw new Error(`Waiting for ${name} while holding ${later} could deadlock`);
  const waiting = `Waiting for ${rank(name) === 0 ? "wt's background work" : "another wt command"}`;
  using _lock = acquire(ws, name) ?? await step(ws.context, waiting, () => waitFor(ws, name));
  return await work(holding(ws, name));
}

/** Like `withLock`, but gives `undefined` at once if another command holds the lock. */
export async function withLockIfFree<T>(
  ws: Workspace,
  name: LockName,
  work: (ws: Workspace) => T | Promise<T>,
): Promise<T | undefined> {
  if (ws.heldLocks.includes(name)) return await work(ws);
  using lock = acquire(ws, name);
  return lock && await work(holding(ws, name));
}

export function isHeldByAnother(ws: Workspace, name: LockName): boolean {
  if (ws.heldLocks.includes(name)) return false;
  using file = unlessMissing(() => Deno.openSync(lockPath(ws, name)));
  return file !== undefined && !file.tryLockSync(false);
}

function rank(name: string): number {
  return LOCK_ORDER.findIndex((kind) => name.startsWith(kind));
}

function holding(ws: Workspace, name: LockName): Workspace {
  return { ...ws, heldLocks: [...ws.heldLocks, name] };
}

function lockPath(ws: Workspace, name: LockName): string {
  return statePath(ws, "locks", encodeURIComponent(name.replace(":", "-")));
}

/** Polls, because a blocking wait cannot be interrupted. */
async function waitFor(ws: Workspace, name: LockName): Promise<Disposable> {
  for (let pause = 2;; pause = Math.min(pause * 1.5, 40)) {
    await sleep(pause);
    ws.context.signal.throwIfAborted();
    const lock = acquire(ws, name);
    if (lock) return lock;
  }
}

function acquire(ws: Workspace, name: LockName): Disposable | undefined {
  const path = lockPath(ws, name);
  makePrivateFolder(statePath(ws, "locks"));
  const file = Deno.openSync(path, { create: true, write: true, mode: 0o600 });
  // The holder deletes the file on release, so one that is no longer at the path locks nothing.
  if (!file.tryLockSync(true) || file.statSync().ino !== lstat(path)?.ino) {
    file.close();
    return;
  }
  return {
    [Symbol.dispose]() {
      removeFile(path);
      file.close();
    },
  };
}
