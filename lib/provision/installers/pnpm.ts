import type { Installer } from "./installer.ts";
import { usesManager } from "./package_json.ts";

export const pnpm: Installer = {
  name: "pnpm",
  ecosystem: "javascript",
  isWorkspace: (folder) => folder.has("pnpm-workspace.yaml"),
  detect(folder) {
    if (!usesManager(folder, "pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml")) return;
    const mode = folder.has("pnpm-lock.yaml") ? "--frozen-lockfile" : "--no-lockfile";
    return {
      // Its default, hard links to the store, would let one task's edit reach every other.
      command: ["pnpm", "install", mode, "--package-import-method=clone-or-copy"],
      keep: ["pnpm-lock.yaml", "pnpm-workspace.yaml", "package.json"],
      outputs: ["node_modules"],
    };
  },
};
