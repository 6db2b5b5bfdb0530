import type { Area } from "../area.ts";

export const worktreesArea: Area = {
  resumers: {
    create: async () => (await import("../../worktrees/creation.ts")).resumeCreation,
  },
  findProblems: async (ws) =>
    await (await import("../repair/checkouts.ts")).findCheckoutProblems(ws),
};
