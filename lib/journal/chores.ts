import { toWtError } from "../errors.ts";
import {
  listFolder,
  lstat,
  makePrivateFolder,
  readJson,
  removeFile,
  unlessMissing,
  writeJson,
} from "../system/files.ts";
import { spawnDetached } from "../system/process.ts";
import { statePath, type Workspace } from "../workspace.ts";
import { isHeldByAnother, type LockName, withLock, withLockIfFree } from "./locks.ts";

// A chore is a file in a queue: `<key>.queued`, renamed to `<key>.running` while a worker holds its
// lock. One that a killed worker leaves behind is run again, so chores must be repeatable.

/** Slow work for a background process. It must not prompt, or use the network for git. */
export type Chore<Data = never> = (ws: Workspace, data: Data) => Promise<void>;

const LOG_LIMIT = 1 << 20;

/** Queues a chore and starts a worker. Requests with the same kind and subject merge. */
export function requestChore(ws: Workspace, kind: string, subject: string, data?: unknown): void {
  makePrivateFolder(statePath(ws, "chores"));
  const key = encodeURIComponent(`${kind}-${subject}`);
  writeJson(statePath(ws, "chores", `${key}.queued`), { kind, data });
  startWorker(ws);
}

/** Starts a worker for chores that have waited a while with nobody working on them. */
export function reviveChores(ws: Workspace): void {
  const neglected = queuedFiles(ws).some(({ key, path }) =>
    Date.now() - (lstat(path)?.mtime?.getTime() ?? Infinity) > 5000 &&
    !isHeldByAnother(ws, choreLock(key))
  );
  if (neglected) startWorker(ws);
}

/** Runs the queue. With `wait`, it returns only when other workers' chores are done too. */
export async function runChores(
  ws: Workspace,
  findChore: (kind: string) => Promise<Chore>,
  { wait }: { wait: boolean },
): Promise<void> {
  for (let progressed = true; progressed;) {
    progressed = false;
    for (const { key } of queuedFiles(ws)) {
      const run = async (ws: Workspace): Promise<void> => {
        await runChore(ws, key, findChore);
        progressed = true;
      };
      await (wait ? withLock : withLockIfFree)(ws, choreLock(key), run);
    }
  }
}

export function choreLogPath(ws: Workspace): string {
  return statePath(ws, "background.log");
}

export function logChore(ws: Workspace, message: string): void {
  const path = choreLogPath(ws);
  const append = (lstat(path)?.size ?? 0) < LOG_LIMIT;
  Deno.writeTextFileSync(path, `${new Date().toISOString()} ${message}\n`, { append, mode: 0o600 });
}

async function runChore(
  ws: Workspace,
  key: string,
  findChore: (kind: string) => Promise<Chore>,
): Promise<void> {
  const running = statePath(ws, "chores", `${key}.running`);
  unlessMissing(() => Deno.renameSync(statePath(ws, "chores", `${key}.queued`), running));
  try {
    const request = readJson<{ kind: string; data: never }>(running);
    if (request) await (await findChore(request.kind))(ws, request.data);
  } catch (error) {
    ws.context.signal.throwIfAborted();
    const { message, evidence } = toWtError(error);
    logChore(ws, [`${key}: ${message}`, ...evidence].join("\n  "));
  }
  removeFile(running);
}

function queuedFiles(ws: Workspace): { key: string; path: string }[] {
  return listFolder(statePath(ws, "chores")).flatMap(({ name }) => {
    const key = /^(.+)\.(queued|running)$/.exec(name)?.[1];
    return key ? { key, path: statePath(ws, "chores", name) } : [];
  });
}

function choreLock(key: string): LockName {
  return `task:${key}`;
}

function startWorker({ context, repository }: Workspace): void {
  const worker = [...context.self, "chores", "--database", context.databasePath];
  // Outside every checkout, so that the worker never counts as working in one.
  const cwd = repository.commonDir;
  spawnDetached(context, ["nice", "-n", "19", ...worker], { cwd }).unref();
}
