import { existingCommits } from "../git/objects.ts";
import { type Retirement, savedFiles } from "../store/retirements.ts";
import { getContent } from "../store/saved_contents.ts";
import { exists } from "../system/files.ts";
import { sha256 } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { retirementPath } from "./layout.ts";

export interface Damage {
  commits: string[];
  /** Saved local files whose content is missing or does not match its digest. */
  localFiles: string[];
  setAside: string[];
}

/** What a restore would need and cannot get. */
export async function findDamage(ws: Workspace, retirement: Retirement): Promise<Damage> {
  const { id, head, staged, setAside } = retirement;
  const needed = staged ? [head, staged] : [head];
  const found = await existingCommits(ws.git, needed);
  const localFiles: string[] = [];
  for (const file of savedFiles(retirement.localFiles)) {
    const bytes = getContent(ws.store, file.sha256);
    if (!bytes || await sha256(bytes) !== file.sha256) localFiles.push(file.path);
  }
  return {
    commits: needed.filter((commit) => !found.includes(commit)),
    localFiles,
    setAside: setAside.filter((path) => !exists(retirementPath(ws, id, "files", path))),
  };
}

export function describeDamage({ commits, localFiles, setAside }: Damage): string[] {
  return [
    ...commits.map((commit) => `The commit ${commit} is missing`),
    ...localFiles.map((path) => `The saved copy of ${path} is missing or damaged`),
    ...setAside.map((path) => `The set-aside ${path} is missing`),
  ];
}
