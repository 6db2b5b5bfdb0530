import type { Routes } from "../route.ts";

export const retirementRoutes: Routes = {
  retire: {
    summary: "Remove worktrees that hold nothing unsaved",
    load: () => import("../commands/retire.ts"),
  },
  discard: {
    summary: "Save unwanted work, then remove its worktree",
    load: () => import("../commands/discard.ts"),
  },
  restore: {
    summary: "Bring back a retired or discarded worktree",
    load: () => import("../commands/restore.ts"),
  },
};
