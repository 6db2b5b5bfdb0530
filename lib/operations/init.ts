import { join, relative } from "node:path";
import { currentProject, loadProject } from "../config/settings.ts";
import { INCLUDE_FILE, SETTINGS_FILE } from "../config/source.ts";
import { failure } from "../errors.ts";
import { proposeIncludes, proposeSettings } from "../provision/proposal.ts";
import { exists, realPath } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { AREAS } from "./areas.ts";

export interface InitPlan {
  project: string;
  /** A file that exists is never replaced. */
  files: { path: string; content: string; exists: boolean }[];
}

/** Proposes both settings files, for the current project or for a new one in the current folder. */
export async function planInit(ws: Workspace, { here = false } = {}): Promise<InitPlan> {
  const { primary, current } = ws.repository;
  if (!primary) {
    throw failure("no_primary", "This repository has no primary checkout to hold the settings", {
      hint: "Check out the default branch with `git worktree add`, then run `wt init` there.",
    });
  }
  const project = here && current
    ? await loadProject(ws, relative(current, realPath(ws.context.cwd)))
    : await currentProject(ws);
  const proposals = {
    [SETTINGS_FILE]: proposeSettings(primary, project),
    [INCLUDE_FILE]: await proposeIncludes(ws, project.folder),
  };
  const files = Object.entries(proposals).map(([name, content]) => {
    const path = join(primary, project.folder, name);
    return { path, content, exists: exists(path) };
  });
  return { project: project.folder, files };
}

/** Writes the proposed files that do not exist, and installs the git hooks. */
export async function applyInit(ws: Workspace, plan: InitPlan): Promise<void> {
  for (const { path, content, exists } of plan.files) {
    if (!exists) Deno.writeTextFileSync(path, content, { createNew: true });
  }
  const project = await loadProject(ws, plan.project);
  for (const area of AREAS) await area.afterCreate?.(ws, project);
}
