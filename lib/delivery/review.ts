import { refusal, usageError } from "../errors.ts";
import { isAncestor } from "../git/commits.ts";
import { summariseDiff } from "../git/diff.ts";
import { setRefs } from "../git/head.ts";
import { wrapInCommit } from "../git/merge.ts";
import { resolveCommit } from "../git/refs.ts";
import type { Worktree } from "../store/worktrees.ts";
import { formatBytes, newId, nonEmptyLines } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { refuse, staleIsolated } from "./codes.ts";
import type { Delta, SettledContent, TaskContent } from "./delta.ts";
import { command } from "./machine.ts";
import { deliveryRef, readRecord, type Review, type Validation } from "./records.ts";

export interface ReviewOptions {
  /** What was done, for the person who looks at it. */
  summary?: string;
  /** The message of the commit that finish will make. */
  message?: string;
  /** The commands that were run. They are recorded, not run. */
  tested?: string[];
  validation?: Validation;
}

/** Names one revision of one review. */
export type ReviewPin = Pick<Review, "id" | "revision">;

const TEXT_LIMIT = 1 << 16;

export function requireText(what: string, text: string | undefined): void {
  if (text === undefined || /\S/.test(text) && !text.includes("\0") && text.length <= TEXT_LIMIT) {
    return;
  }
  throw usageError(`The ${what} must be text, not blank and at most ${formatBytes(TEXT_LIMIT)}`, {
    hint: "Give another, or leave it out.",
  });
}

/** The next revision of a task's review. Texts that are not given carry over. Stores nothing. */
export async function draftReview(
  ws: Workspace,
  worktree: Worktree,
  { base, tree, head }: Delta & { head: string },
  options: ReviewOptions = {},
): Promise<Review> {
  const [diff, primaryHead] = await Promise.all([
    summariseDiff(ws.git, base, tree),
    ws.repository.primary && resolveCommit(ws.git, "HEAD"),
  ]);
  const last = readRecord(ws, worktree).review;
  const tested = last?.tree === tree && !options.tested && !options.validation ? last : options;
  const title = nonEmptyLines(worktree.title ?? worktree.task)[0]?.trim().slice(0, 200);
  const message = options.message ?? last?.message ?? options.summary ?? title ?? worktree.name;
  return {
    id: last?.id ?? `r-${newId().slice(0, 8)}`,
    revision: (last?.revision ?? 0) + 1,
    summary: options.summary ?? last?.summary ?? nonEmptyLines(message)[0]!,
    message,
    tested: tested.tested ?? [],
    validation: tested.validation ?? "skipped",
    ...diff,
    base,
    tree,
    head,
    primaryHead: primaryHead || null,
    createdAt: new Date().toISOString(),
  };
}

export function requireChanges(worktree: Worktree, { changes, surprises }: SettledContent): void {
  if (changes.length > 0) return;
  throw refusal("nothing_to_deliver", `${worktree.name} has no changes against its base`, {
    evidence: surprises.map(({ message }) => message),
    hint: `Work in it first, or remove it with ${command("retire", worktree)}.`,
  });
}

/** Whether a review still describes the task. Its base may have taken in some of its commits. */
export async function covers(ws: Workspace, review: Review, content: TaskContent) {
  if (review.tree !== content.tree) return false;
  return review.base === content.base ||
    review.head === content.head && await isAncestor(ws.git, review.base, content.base);
}

/** The review to deliver: the recorded one if it still holds, or a new one of a working task. */
export async function reviewToDeliver(
  ws: Workspace,
  worktree: Worktree,
  content: SettledContent,
  pin?: ReviewPin,
): Promise<Review> {
  const review = worktree.delivery === "working" ? undefined : readRecord(ws, worktree).review;
  if (pin && (pin.id !== review?.id || pin.revision !== review.revision)) {
    const current = review ? `${review.id} revision ${review.revision}` : "none";
    throw refuse({
      code: "stale_isolated",
      message: `Review ${pin.id} revision ${pin.revision} is not the current one (${current})`,
      hint: `See the current state with ${command("status", worktree)}.`,
    });
  }
  if (!review) {
    requireChanges(worktree, content);
    return await draftReview(ws, worktree, content);
  }
  if (!await covers(ws, review, content)) throw refuse(staleIsolated(worktree, review));
  return review;
}

/** Keeps a tree, and the commit that it goes with, safe from gc under one of the task's refs. */
export async function anchor(
  ws: Workspace,
  worktree: Worktree,
  trees: Record<string, { tree: string; base?: string }>,
): Promise<void> {
  const refs = await Promise.all(
    Object.entries(trees).map(async ([name, { tree, base }]) => [
      deliveryRef(worktree, name),
      await wrapInCommit(ws.git, tree, base ? [base] : []),
    ]),
  );
  await setRefs(ws.git, Object.fromEntries(refs));
}
