import type { CommandLine } from "../../system/process.ts";
import type { Installer, Reuse } from "./installer.ts";
import { hasWorkspaces, JAVASCRIPT_INPUTS, usesManager } from "./package_json.ts";

const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json"];

const reuse: Reuse = {
  prepare: ["npm", "ci", "--ignore-scripts"],
  inputs: JAVASCRIPT_INPUTS,
  programs: ["npm", "node"],
  refresh({ dependencies, project }) {
    const commands: CommandLine[] = [];
    if (dependencies.length > 0) commands.push(["npm", "rebuild", ...dependencies]);
    if (project) commands.push(["npm", "install", "--no-save", "--prefer-offline"]);
    return commands;
  },
};

export const npm: Installer = {
  name: "npm",
  ecosystem: "javascript",
  isWorkspace: hasWorkspaces,
  detect(folder) {
    if (!usesManager(folder, "npm", "package.json")) return;
    const locked = folder.has(...LOCKFILES);
    const copiesLinks = /^\s*install-links\b/m.test(folder.read(".npmrc"));
    return {
      command: ["npm", ...locked ? ["ci"] : ["install", "--no-package-lock"]],
      env: { npm_config_audit: "false", npm_config_fund: "false" },
      keep: LOCKFILES,
      outputs: ["node_modules"],
      reuse: locked && !copiesLinks ? reuse : undefined,
    };
  },
};
