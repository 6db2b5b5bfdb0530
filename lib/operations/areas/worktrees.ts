import type { Area } from "../area.ts";

export const worktreesArea: Area = {
  resumers: {
    create: async () => (await import("../../worktrees/creation.ts")).resumeCreation,
  },
};
