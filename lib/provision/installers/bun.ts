import type { Installer, Reuse } from "./installer.ts";
import {
  copiesLocalFolder,
  hasWorkspaces,
  JAVASCRIPT_INPUTS,
  usesManager,
} from "./package_json.ts";

const LOCKFILES = ["bun.lock", "bun.lockb"];

// On Linux bun hard-links to its cache, so one task's edit would reach every other.
const INSTALL = [
  "bun",
  "install",
  ...Deno.build.os === "linux" ? ["--backend=copyfile"] : [],
] as const;
const FROZEN = [...INSTALL, "--frozen-lockfile"] as const;

const reuse: Reuse = {
  prepare: [...FROZEN, "--ignore-scripts"],
  inputs: JAVASCRIPT_INPUTS,
  programs: ["bun"],
  refresh: ({ dependencies, project }) =>
    dependencies.length > 0 ? undefined : project ? [FROZEN] : [],
};

export const bun: Installer = {
  name: "bun",
  ecosystem: "javascript",
  isWorkspace: hasWorkspaces,
  detect(folder) {
    if (!usesManager(folder, "bun", ...LOCKFILES, "bunfig.toml")) return;
    const lockfile = folder.read("bun.lock");
    return {
      command: folder.has(...LOCKFILES) ? FROZEN : [...INSTALL, "--no-save"],
      keep: LOCKFILES,
      outputs: ["node_modules"],
      reuse: lockfile && !copiesLocalFolder(lockfile) ? reuse : undefined,
    };
  },
};
