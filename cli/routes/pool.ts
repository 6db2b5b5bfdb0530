import type { Routes } from "../route.ts";

export const poolRoutes: Routes = {
  acquire: {
    summary: "Get a ready worktree in a script, and print its path",
    load: () => import("../commands/acquire.ts"),
  },
  release: {
    summary: "Discard a worktree in a script, and top up the pool",
    load: () => import("../commands/release.ts"),
  },
  "pool fill": {
    summary: "Prepare the spares now, and wait for background work",
    load: () => import("../commands/pool_fill.ts"),
  },
  "pool status": {
    summary: "Show the spares, the dependency cache and their disk use",
    load: () => import("../commands/pool_status.ts"),
  },
  "pool drain": {
    summary: "Free the spares and the dependency cache",
    load: () => import("../commands/pool_drain.ts"),
  },
};
