import type { Folder } from "./installer.ts";

export interface PackageJson {
  packageManager?: unknown;
  workspaces?: unknown;
  scripts?: Record<string, string>;
  dependencies?: object;
  devDependencies?: object;
  optionalDependencies?: object;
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

export function hasWorkspaces(folder: Folder): boolean {
  return readPackageJson(folder).workspaces !== undefined;
}
