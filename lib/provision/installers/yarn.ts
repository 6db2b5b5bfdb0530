import type { Installer } from "./installer.ts";
import { hasWorkspaces, readPackageJson, usesManager } from "./package_json.ts";

export const yarn: Installer = {
  name: "yarn",
  ecosystem: "javascript",
  isWorkspace: hasWorkspaces,
  detect(folder) {
    if (!usesManager(folder, "yarn", "yarn.lock", ".yarnrc.yml")) return;
    const locked = folder.has("yarn.lock");
    const modern = folder.has(".yarnrc.yml") || folder.read("yarn.lock").includes("__metadata:") ||
      /^yarn@(?!1\.)/.test(String(readPackageJson(folder).packageManager));
    const flags = modern
      ? [locked ? "--immutable" : "--no-immutable"]
      : [locked ? "--frozen-lockfile" : "--no-lockfile", "--non-interactive"];
    return {
      command: ["yarn", "install", ...flags],
      // Modern yarn cannot run a project without the lockfile that it wrote.
      keep: modern ? ["package.json"] : ["package.json", "yarn.lock"],
      outputs: modern
        ? ["node_modules", ".pnp.cjs", ".pnp.loader.mjs", ".yarn/install-state.gz", "yarn.lock"]
          .concat(".yarn/unplugged", ".yarn/cache")
        : ["node_modules"],
    };
  },
};
