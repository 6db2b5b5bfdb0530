import type { Installer } from "./installer.ts";
import { hasWorkspaces, usesManager } from "./package_json.ts";

const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json"];

export const npm: Installer = {
  name: "npm",
  ecosystem: "javascript",
  isWorkspace: hasWorkspaces,
  detect(folder) {
    if (!usesManager(folder, "npm", "package.json")) return;
    const action = folder.has(...LOCKFILES) ? ["ci"] : ["install", "--no-package-lock"];
    return {
      command: ["npm", ...action],
      env: { npm_config_audit: "false", npm_config_fund: "false" },
      keep: LOCKFILES,
      outputs: ["node_modules"],
    };
  },
};
