import { join } from "node:path";
import type { Project } from "../config/settings.ts";
import { selfAndParents } from "../system/files.ts";
import { bun } from "./installers/bun.ts";
import { cargo } from "./installers/cargo.ts";
import { customInstall } from "./installers/custom.ts";
import { deno } from "./installers/deno.ts";
import { go } from "./installers/go.ts";
import { Folder, type Install, type Installer } from "./installers/installer.ts";
import { npm } from "./installers/npm.ts";
import { pnpm } from "./installers/pnpm.ts";
import { uv } from "./installers/uv.ts";
import { yarn } from "./installers/yarn.ts";

/** Within an ecosystem, the more specific come first. */
const INSTALLERS: Installer[] = [bun, pnpm, yarn, deno, npm, go, cargo, uv];

export const CUSTOM = "custom";

export const LOCKFILE = /[-.]lock|shrinkwrap/;

export interface DetectedInstall extends Install {
  installer: string;
  /** Where it runs, relative to the checkout. */
  folder: string;
}

/** The installs that a project needs in a checkout: its own command, or else the detected ones. */
export function plannedInstalls(checkout: string, project: Project): DetectedInstall[] {
  const { folder, settings: { install } } = project;
  if (typeof install === "boolean") return install ? detectInstalls(checkout, folder) : [];
  return [{ ...customInstall(install, project), installer: CUSTOM, folder }];
}

/** One install per ecosystem: the project's own, or that of the workspace it is a member of. */
export function detectInstalls(checkout: string, project: string): DetectedInstall[] {
  const ecosystems = Map.groupBy(INSTALLERS, ({ ecosystem }) => ecosystem);
  return [...ecosystems.values()].flatMap((installers) => {
    const found = selfAndParents(project).flatMap((relative) => {
      const folder = new Folder(join(checkout, relative));
      for (const installer of installers) {
        const install = installer.detect(folder);
        if (!install) continue;
        return {
          install: { ...install, installer: installer.name, folder: relative },
          locked: folder.has(...install.keep.filter((name) => LOCKFILE.test(name))),
          workspace: installer.isWorkspace(folder),
        };
      }
      return [];
    });
    const own = found.find(({ install }) => install.folder === project);
    if (!own) return [];
    return (own.locked ? own : found.find(({ workspace }) => workspace) ?? own).install;
  });
}
