import { toWtError, type WtError } from "../errors.ts";
import {
  exists,
  listFolder,
  makePrivateFolder,
  readJson,
  readJsonIfIntact,
  removeFile,
  writeJson,
} from "../system/files.ts";
import { newId } from "../system/text.ts";
import { statePath, uninterruptible, type Workspace } from "../workspace.ts";
import { isHeldByAnother, withLockIfFree, worktreeLock } from "./locks.ts";

/**
 * What an operation is about to do, written before its first step. The operation holds the lock of
 * `worktreeId` throughout, so an intent whose lock is free has been abandoned.
 */
export interface Intent<Data = unknown> {
  readonly id: string;
  readonly kind: string;
  readonly worktreeId: string;
  readonly startedAt: number;
  data: Data;
}

/**
 * Completes or undoes an abandoned operation, under its worktree's lock. It may run many times.
 * If it throws, the intent stays for `wt doctor`.
 */
export type Resumer<Data = never> = (ws: Workspace, intent: Intent<Data>) => Promise<void>;

export interface StuckIntent {
  intent: Intent;
  error: WtError;
}

export function beginIntent<Data>(
  ws: Workspace,
  kind: string,
  worktreeId: string,
  data: Data,
): Intent<Data> {
  if (!ws.heldLocks.includes(worktreeLock({ id: worktreeId }))) {
    throw new Error(`The ${kind} intent needs its worktree's lock`);
  }
  const startedAt = performance.timeOrigin + performance.now();
  const intent = { id: newId(), kind, worktreeId, startedAt, data };
  makePrivateFolder(statePath(ws, "journal"));
  writeJson(intentPath(ws, intent), intent);
  return intent;
}

export function updateIntent<Data>(
  ws: Workspace,
  intent: Intent<Data>,
  changes: Partial<Data>,
): void {
  const data = { ...intent.data, ...changes };
  writeJson(intentPath(ws, intent), { ...intent, data });
  intent.data = data;
}

export function endIntent(ws: Workspace, intent: Intent): void {
  removeFile(intentPath(ws, intent));
}

/**
 * Runs the steps of an intent, and ends it. After a failure or Ctrl-C, `resume` runs at once, just
 * as the next command would run it after a crash.
 */
export async function carryOut<Data, Result>(
  ws: Workspace,
  intent: Intent<Data>,
  resume: Resumer<Data>,
  steps: () => Promise<Result>,
): Promise<Result> {
  let result: Result;
  try {
    result = await steps();
  } catch (error) {
    // If this fails too, the intent stays and the first error is the one to report.
    await resume(uninterruptible(ws), intent).then(() => endIntent(ws, intent), () => {});
    throw error;
  }
  endIntent(ws, intent);
  return result;
}

/** Every intent, newest first, so that an inner operation is resumed before the one around it. */
export function listIntents(ws: Workspace): Intent[] {
  return intentFiles(ws).flatMap((path) => readJsonIfIntact<Intent>(path) ?? [])
    .sort((a, b) => b.startedAt - a.startedAt);
}

/** The journal's files that cannot be read. */
export function damagedIntentFiles(ws: Workspace): string[] {
  return intentFiles(ws).filter((path) => !readJsonIfIntact(path) && exists(path));
}

function intentFiles(ws: Workspace): string[] {
  return listFolder(statePath(ws, "journal")).filter(({ name }) => name.endsWith(".json"))
    .map(({ name }) => statePath(ws, "journal", name));
}

export function abandonedIntents(ws: Workspace): Intent[] {
  return listIntents(ws).filter(({ worktreeId: id }) => !isHeldByAnother(ws, worktreeLock({ id })));
}

/** Resumes the abandoned intents, and returns those that could not be. */
export async function resumeIntents(
  ws: Workspace,
  findResumer: (kind: string) => Promise<Resumer>,
): Promise<StuckIntent[]> {
  const stuck: StuckIntent[] = [];
  for (const listed of abandonedIntents(ws)) {
    if (stuck.some(({ intent }) => intent.worktreeId === listed.worktreeId)) continue;
    await withLockIfFree(ws, worktreeLock({ id: listed.worktreeId }), async (ws) => {
      const intent = readJson<Intent<never>>(intentPath(ws, listed));
      if (!intent) return;
      try {
        await (await findResumer(intent.kind))(ws, intent);
        endIntent(ws, intent);
      } catch (error) {
        ws.context.signal.throwIfAborted();
        stuck.push({ intent, error: toWtError(error) });
      }
    });
  }
  return stuck;
}

function intentPath(ws: Workspace, { id }: Intent): string {
  return statePath(ws, "journal", `${id}.json`);
}
