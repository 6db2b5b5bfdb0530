import type { Area } from "../area.ts";

export const poolArea: Area = {
  chores: {
    refill: async () => (await import("../pool/fill.ts")).refillPool,
    cache: async () => (await import("../pool/fill.ts")).cacheDependencies,
  },
  async afterCreate(ws, project, worktree) {
    if (worktree) await (await import("../pool/requests.ts")).requestRefill(ws, project);
  },
  findProblems: async (ws) => await (await import("../pool/problems.ts")).findPoolProblems(ws),
};
