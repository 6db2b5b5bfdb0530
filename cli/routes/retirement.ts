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
  archive: {
    summary: "Close conversations, and offer to retire their worktrees",
    load: () => import("../commands/archive.ts"),
  },
  pin: {
    summary: "Protect a worktree or a conversation from removal",
    load: () => import("../commands/pin.ts"),
  },
  unpin: { summary: "Take a pin off", load: () => import("../commands/unpin.ts") },
  adopt: {
    summary: "Let wt manage a worktree that it did not make",
    load: () => import("../commands/adopt.ts"),
  },
  storage: {
    summary: "Show or limit what retirements keep",
    load: () => import("../commands/storage.ts"),
  },
  "storage forget": {
    summary: "Drop retirements for good",
    load: () => import("../commands/storage_forget.ts"),
  },
};
