import { dirname } from "node:path";
import type { DiffSummary } from "../git/diff.ts";
import type { Change, Entry } from "../git/entries.ts";
import type { Worktree } from "../store/worktrees.ts";
import { listFolder, makePrivateFolder, readJson, removeFile, writeJson } from "../system/files.ts";
import { statePath, type Workspace } from "../workspace.ts";
import type { FileStep } from "./file_steps.ts";

// All of this lies in the git common directory, so that it holds whichever database is in use.

export type Validation = "passed" | "failed" | "skipped";

/** A description of a task's delta, bound to its exact content. */
export interface Review extends DiffSummary {
  /** The same for every revision of one iteration. */
  id: string;
  revision: number;
  summary: string;
  message: string;
  tested: string[];
  validation: Validation;
  /** The delta is the change from the commit `base` to `tree`. */
  base: string;
  tree: string;
  /** Where the worktree and the primary were at the time. */
  head: string;
  primaryHead: string | null;
  createdAt: string;
}

export interface Delivery {
  /** `null` when the branch held the delta already. */
  commit: string | null;
  branch: string;
  review: Review;
  deliveredAt: string;
}

export interface TaskRecord {
  /** The latest of this iteration. It counts only while the task is ready or previewed. */
  review?: Review;
  /** The commit whose hooks edited the files, and so made `review`. */
  hooked?: { commit: string; parent: string; tree: string; message: string };
  /** One for each iteration, oldest first. */
  deliveries: Delivery[];
  /** For a delivered task that the user keeps. `until` is `null` without a time limit. */
  retention?: { until: string | null };
}

/** A path of a previewed delta, with the primary's entries around the preview. */
export interface PreviewedPath extends Change {
  before: Entry;
  after: Entry;
  staged: Entry;
}

/** All that is needed to take a preview out again. */
export interface Receipt {
  worktree: Worktree;
  review: Review;
  /** The primary's git directory, relative to the common one. */
  gitDir: string;
  head: string;
  branch: string | null;
  paths: PreviewedPath[];
  steps: FileStep[];
  /** Names the folder with the files' bytes before and after. */
  copies: string;
}

export function deliveryPath(ws: Workspace, ...parts: string[]): string {
  return statePath(ws, "delivery", ...parts);
}

export function copiesPath(ws: Workspace, copies: string, ...parts: string[]): string {
  return deliveryPath(ws, "copies", copies, ...parts);
}

/** A ref that keeps something of this task from gc. */
export function deliveryRef({ id }: { id: string }, name: string): string {
  return `refs/wt/delivery/${id}/${name}`;
}

export function readRecord(ws: Workspace, { id }: { id: string }): TaskRecord {
  return readJson<TaskRecord>(deliveryPath(ws, "tasks", id, "task.json")) ?? { deliveries: [] };
}

export function writeRecord(ws: Workspace, { id }: { id: string }, record: TaskRecord): void {
  put(deliveryPath(ws, "tasks", id, "task.json"), record);
  put(deliveryPath(ws, "timers", id), record.retention?.until ?? null);
}

/** The ids of the tasks whose retention has ended. */
export function expiredRetentions(ws: Workspace): string[] {
  return listFolder(deliveryPath(ws, "timers")).map(({ name }) => name).filter((id) =>
    !id.includes(".") && Date.parse(readJson(deliveryPath(ws, "timers", id)) ?? "") <= Date.now()
  );
}

/** The preview that is in the primary. There is at most one. */
export function readReceipt(ws: Workspace): Receipt | undefined {
  return readJson<Receipt>(deliveryPath(ws, "preview.json"));
}

export function receiptOf(ws: Workspace, { id }: { id: string }): Receipt | undefined {
  const receipt = readReceipt(ws);
  return receipt?.worktree.id === id ? receipt : undefined;
}

export function writeReceipt(ws: Workspace, receipt: Receipt | null): void {
  put(deliveryPath(ws, "preview.json"), receipt);
}

function put(path: string, value: unknown): void {
  if (value === null) return removeFile(path);
  makePrivateFolder(dirname(path));
  writeJson(path, value);
}
