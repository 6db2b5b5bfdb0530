import type { Routes } from "../route.ts";

export const worktreesRoutes: Routes = {
  new: {
    summary: "Make a worktree for a task, ready to run",
    load: () => import("../commands/new.ts"),
  },
  open: {
    summary: "Find a worktree, or make one for an existing branch",
    load: () => import("../commands/open.ts"),
  },
  list: { summary: "List the worktrees", load: () => import("../commands/list.ts") },
  status: { summary: "Show one worktree in full", load: () => import("../commands/status.ts") },
  path: { summary: "Print a worktree's path", load: () => import("../commands/path.ts") },
  exec: {
    summary: "Run a command in a worktree, or in all of them",
    load: () => import("../commands/exec.ts"),
  },
  setup: {
    summary: "Retry install and setup, and add newly included files",
    load: () => import("../commands/setup.ts"),
  },
  init: {
    summary: "Propose worktree.toml and .worktreeinclude",
    load: () => import("../commands/init.ts"),
  },
  config: {
    summary: "Show the settings in effect, and where each came from",
    load: () => import("../commands/config.ts"),
  },
  trust: {
    summary: "Allow the commands in worktree.toml to run",
    load: () => import("../commands/trust.ts"),
  },
  verify: {
    summary: "Check wt's records against git and the disk",
    load: () => import("../commands/verify.ts"),
  },
  doctor: {
    summary: "Mend what wt verify finds, without losing anything",
    load: () => import("../commands/doctor.ts"),
  },
  reset: {
    summary: "Discard every worktree, and start the database anew",
    load: () => import("../commands/reset.ts"),
  },
  chores: {
    summary: "Do the queued background work",
    load: () => import("../commands/chores.ts"),
    hidden: true,
  },
};
