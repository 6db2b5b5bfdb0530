import { basename, dirname, join } from "node:path";
import { DEPENDENCY_FOLDERS, type IncludeRules, loadIncludeRules } from "../config/include.ts";
import { warn } from "../context.ts";
import { ignoredAmong, untrackedMatching } from "../git/ignore.ts";
import { exists, parentsOf } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";

export interface SkippedFile {
  path: string;
  reason: string;
}

/** What `.worktreeinclude` picks in the primary. Paths are relative to the checkout's root. */
export interface IncludedFiles {
  paths: string[];
  skipped: SkippedFile[];
}

/** Ordinary words, which hold dependencies only beside one of these manifests. */
const VENDOR_FOLDERS = new Map([
  ["vendor", ["composer.json", "Gemfile", "go.mod", "Cargo.toml"]],
  ["target", ["Cargo.toml", "pom.xml"]],
  ["Pods", ["Podfile"]],
]);

export async function selectIncludedFiles(ws: Workspace, project: string): Promise<IncludedFiles> {
  const { primary } = ws.repository;
  const rules = primary && await loadIncludeRules(ws, project);
  if (!rules) return { paths: [], skipped: [] };
  for (const fault of rules.faults) warn(ws.context, `${rules.path}: ${fault}`);
  if (rules.patterns.length === 0) return { paths: [], skipped: [] };

  const git = ws.git.at(primary);
  const matched = (await untrackedMatching(git, rules.patterns, DEPENDENCY_FOLDERS))
    .filter((path) => !isVendored(primary, path, rules));
  const ignored = await ignoredAmong(git, matched);
  const skipped = matched.flatMap((path) => {
    if (path.endsWith("/")) return { path, reason: "it is a repository of its own" };
    return ignored.has(path) ? [] : { path, reason: "git does not ignore it" };
  });
  return { paths: matched.filter((path) => ignored.has(path) && !path.endsWith("/")), skipped };
}

function isVendored(primary: string, path: string, { patterns }: IncludeRules): boolean {
  return parentsOf(path).some((parent) => {
    const name = basename(parent);
    return VENDOR_FOLDERS.get(name)?.some((file) => exists(join(primary, dirname(parent), file))) &&
      !patterns.some((pattern) => pattern.split("/").includes(name));
  });
}
