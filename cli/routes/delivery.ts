import type { Routes } from "../route.ts";

export const deliveryRoutes: Routes = {
  ready: {
    summary: "Record a review of a task's work",
    load: () => import("../commands/ready.ts"),
  },
  diff: {
    summary: "Show everything that a task changed",
    load: () => import("../commands/diff.ts"),
  },
  preview: {
    summary: "Try a task's changes in the primary, or take them out",
    load: () => import("../commands/preview.ts"),
  },
  checkpoint: {
    summary: "Commit a task's work inside its worktree",
    load: () => import("../commands/checkpoint.ts"),
  },
  continue: {
    summary: "Withdraw a review or a preview, and go back to work",
    load: () => import("../commands/continue.ts"),
  },
  finish: {
    summary: "Commit a task on the primary's branch, and retire it",
    load: () => import("../commands/finish.ts"),
  },
  next: {
    summary: "Start a delivered task's next iteration at the same path",
    load: () => import("../commands/next.ts"),
  },
  recover: {
    summary: "Deal with a preview that the primary has moved away from",
    load: () => import("../commands/recover.ts"),
  },
};
