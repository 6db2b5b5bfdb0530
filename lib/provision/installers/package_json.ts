import type { Folder } from "./installer.ts";

export interface PackageJson {
  name?: string;
  version?: string;
  packageManager?: unknown;
  workspaces?: unknown;
  scripts?: Record<string, string>;
}

export function readPackageJson(folder: Folder): PackageJson {
  try {
    return JSON.parse(folder.read("package.json")) ?? {};
  } catch {
    return {}; // The package manager explains a broken manifest better than we could.
  }
}

/** `packageManager` decides; without it, the manager's own files do. */
export function usesManager(folder: Folder, manager: string, ...files: string[]): boolean {
  if (!folder.has("package.json")) return false;
  const { packageManager } = readPackageJson(folder);
  return typeof packageManager === "string"
    ? packageManager.split("@")[0] === manager
    : folder.has(...files);
}

/** What determines `node_modules`, whichever manager writes it. */
export const JAVASCRIPT_INPUTS: string[] = [
  ...["package.json", "binding.gyp", "*.patch", "*.tgz", "pnpm-workspace.yaml"],
  ...["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"],
  ...[".npmrc", ".yarnrc", "bunfig.toml"],
  ...[".nvmrc", ".node-version", ".tool-versions", "mise.toml", ".mise.toml"],
].map((name) => `**/${name}`);

/** Whether a lockfile has a dependency that is copied from a folder, whose content it omits. */
export function copiesLocalFolder(lockfile: string): boolean {
  return /\bfile:(?![^\s"']*\.(tgz|tar\.gz))/.test(lockfile);
}

export function hasWorkspaces(folder: Folder): boolean {
  return readPackageJson(folder).workspaces !== undefined;
}
