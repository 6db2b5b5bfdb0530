import type { Installer } from "./installer.ts";
import { hasWorkspaces, usesManager } from "./package_json.ts";

const LOCKFILES = ["bun.lock", "bun.lockb"];

export const bun: Installer = {
  name: "bun",
  ecosystem: "javascript",
  isWorkspace: hasWorkspaces,
  detect(folder) {
    if (!usesManager(folder, "bun", ...LOCKFILES, "bunfig.toml")) return;
    const mode = folder.has(...LOCKFILES) ? "--frozen-lockfile" : "--no-save";
    // On Linux bun hard-links to its cache, so one task's edit would reach every other.
    const backend = Deno.build.os === "linux" ? ["--backend=copyfile"] : [];
    return {
      command: ["bun", "install", mode, ...backend],
      keep: LOCKFILES,
      outputs: ["node_modules"],
    };
  },
};
