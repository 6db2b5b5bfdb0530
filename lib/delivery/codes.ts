import { refusal, type WtError } from "../errors.ts";
import { abridge } from "../system/text.ts";
import { command } from "./machine.ts";
import type { Review } from "./records.ts";

// The stable codes. Status shows them as notices, and operations throw them as refusals.

export interface Condition {
  code: string;
  message: string;
  hint: string;
  paths?: string[];
  details?: Record<string, unknown>;
}

type Task = { name: string };

export function refuse({ code, message, hint, paths, details }: Condition): WtError {
  const evidence = abridge(paths ?? [], 20);
  return refusal(code, message, { hint, evidence, details: { paths, ...details } });
}

export function staleLocal(what: string, paths?: string[]): Condition {
  return {
    code: "stale_local",
    message: `${what} changed while wt was working`,
    hint: "Run the command again.",
    paths,
  };
}

export function staleIsolated(task: Task & { delivery: string }, review: Review): Condition {
  return {
    code: "stale_isolated",
    message: `${task.name} has changed since revision ${review.revision} of its review`,
    hint: task.delivery === "ready"
      ? `Review it again with ${command("ready", task)}.`
      : `Run ${command("continue", task)}, then preview or finish it again.`,
  };
}

export function conflictsWithCommits(task: Task, branch: string, paths: string[]): Condition {
  return {
    code: "conflict",
    message: `${task.name} conflicts with commits on ${branch}`,
    hint: `Run ${command("checkpoint", task)}, then merge ${branch} in the worktree.`,
    paths,
  };
}

export function overlapsLocalWork(task: Task, paths: string[]): Condition {
  return {
    code: "conflict",
    message: `${task.name} overlaps uncommitted work in the primary`,
    hint: "Commit or move your work at these paths, then run the command again.",
    paths,
  };
}

export function primaryBusy(holder: Task): Condition {
  return {
    code: "project_acceptance_busy",
    message: `The primary holds a preview of ${holder.name}`,
    hint: `Run \`wt preview --undo\` or ${command("finish", holder)}.`,
    details: { holder: holder.name },
  };
}

export function previewDetached(task: Task, why: string, paths?: string[]): Condition {
  return {
    code: "preview_detached",
    message: `The preview is detached: ${why}`,
    hint: `See what is safe with ${command("recover", task)}.`,
    paths,
  };
}

export function recoveryRequired(task: Task, paths?: string[]): Condition {
  return {
    code: "recovery_required",
    message: `An interrupted delivery of ${task.name} could not be rolled back`,
    hint: `See what is safe with ${command("recover", task)}.`,
    paths,
  };
}

export function awaitingCompletion(task: Task): Condition {
  return {
    code: "recovery_required",
    message: `The files of ${task.name} are written, but the index or the record is not`,
    hint: "Run `wt doctor` to see what is in the way.",
  };
}

export function cleanupPending(task: Task): Condition {
  return {
    code: "cleanup_pending",
    message: "Delivered, but the worktree is still there",
    hint: `Once nothing keeps it, ${command("finish", task)} removes it.`,
  };
}

export function retained(task: Task, until: string | null): Condition {
  return {
    code: "retained",
    message: `The worktree is kept until ${
      until ? `${until.slice(0, 16).replace("T", " ")} UTC` : "you remove it"
    }`,
    hint: `Go on with ${command("next", task)}; \`wt finish\` removes it.`,
  };
}
