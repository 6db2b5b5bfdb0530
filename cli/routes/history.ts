import type { Routes } from "../route.ts";

export const historyRoutes: Routes = {
  "hooks install": {
    summary: "Record what plain git does, in every checkout",
    load: () => import("../commands/hooks_install.ts"),
  },
  "hooks uninstall": {
    summary: "Remove wt's git hooks, and keep them off",
    load: () => import("../commands/hooks_uninstall.ts"),
  },
  "hooks status": {
    summary: "Say which git hooks are active, and why not",
    load: () => import("../commands/hooks_status.ts"),
  },
  "hooks provision": {
    summary: "Copy the included files after a plain `git worktree add`",
    load: () => import("../commands/hooks_provision.ts"),
    hidden: true,
  },
  log: {
    summary: "Show what happened to branches and worktrees",
    load: () => import("../commands/log.ts"),
  },
};
