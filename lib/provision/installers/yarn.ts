import type { Install, Installer, Reuse } from "./installer.ts";
import {
  copiesLocalFolder,
  hasWorkspaces,
  JAVASCRIPT_INPUTS,
  readPackageJson,
  usesManager,
} from "./package_json.ts";

const CLASSIC = ["yarn", "install", "--non-interactive"] as const;
const FROZEN = [...CLASSIC, "--frozen-lockfile"] as const;

const reuse: Reuse = {
  prepare: [...FROZEN, "--ignore-scripts"],
  inputs: JAVASCRIPT_INPUTS,
  programs: ["yarn", "node"],
  refresh: ({ dependencies, project }) =>
    dependencies.length > 0 ? undefined : project ? [[...FROZEN, "--prefer-offline"]] : [],
};

export const yarn: Installer = {
  name: "yarn",
  ecosystem: "javascript",
  isWorkspace: hasWorkspaces,
  detect(folder) {
    if (!usesManager(folder, "yarn", "yarn.lock", ".yarnrc.yml")) return;
    const locked = folder.has("yarn.lock");
    const lockfile = folder.read("yarn.lock");
    const modern = folder.has(".yarnrc.yml") || lockfile.includes("__metadata:") ||
      /^yarn@(?!1\.)/.test(String(readPackageJson(folder).packageManager));
    if (modern) return modernInstall(locked);
    return {
      command: locked ? FROZEN : [...CLASSIC, "--no-lockfile"],
      keep: ["package.json", "yarn.lock"],
      outputs: ["node_modules"],
      reuse: locked && !copiesLocalFolder(lockfile) ? reuse : undefined,
    };
  },
};

function modernInstall(locked: boolean): Install {
  const state = [".yarn/install-state.gz", ".yarn/unplugged", ".yarn/cache"];
  return {
    command: ["yarn", "install", locked ? "--immutable" : "--no-immutable"],
    // It cannot run a project without a lockfile, so one that it writes has to stay.
    keep: ["package.json"],
    outputs: [
      "node_modules",
      ".pnp.cjs",
      ".pnp.loader.mjs",
      ...state,
    ],
  };
}
