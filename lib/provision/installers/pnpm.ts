import type { Installer, Reuse } from "./installer.ts";
import { copiesLocalFolder, JAVASCRIPT_INPUTS, usesManager } from "./package_json.ts";

// Its default, hard links to the store, would let one task's edit reach every other.
// On Linux even clone-or-copy ends in hard links.
const IMPORT_METHOD = Deno.build.os === "linux" ? "copy" : "clone-or-copy";
const INSTALL = ["pnpm", "install", `--package-import-method=${IMPORT_METHOD}`] as const;
const FROZEN = [...INSTALL, "--frozen-lockfile"] as const;

const reuse: Reuse = {
  prepare: [...FROZEN, "--ignore-scripts"],
  inputs: JAVASCRIPT_INPUTS,
  programs: ["pnpm", "node"],
  refresh({ dependencies, project }) {
    if (dependencies.length > 0) return [["pnpm", "rebuild", "--pending", "--recursive"]];
    return project ? [[...FROZEN, "--prefer-offline"]] : [];
  },
  pathsIn: /\/\.bin\/[^/]+$|\/\.pnpm-workspace-state[^/]*\.json$/,
};

export const pnpm: Installer = {
  name: "pnpm",
  ecosystem: "javascript",
  isWorkspace: (folder) => folder.has("pnpm-workspace.yaml"),
  detect(folder) {
    if (!usesManager(folder, "pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml")) return;
    const lockfile = folder.read("pnpm-lock.yaml");
    const runsProjectCode = folder.has(".pnpmfile.cjs", ".pnpmfile.mjs");
    return {
      command: lockfile ? FROZEN : [...INSTALL, "--no-lockfile"],
      keep: ["pnpm-lock.yaml", "pnpm-workspace.yaml", "package.json"],
      outputs: ["node_modules"],
      reuse: lockfile && !copiesLocalFolder(lockfile) && !runsProjectCode ? reuse : undefined,
    };
  },
};
