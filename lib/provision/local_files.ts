import { join } from "node:path";
import type { Project } from "../config/settings.ts";
import { inform, warn } from "../context.ts";
import { readLocalFiles, writeLocalFiles } from "../store/local_files.ts";
import type { Worktree } from "../store/worktrees.ts";
import { isWithin, unlessMissing } from "../system/files.ts";
import { abridge } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { copyFromPrimary } from "./copy_files.ts";
import type { IncludedFiles, SkippedFile } from "./included_files.ts";
import { linkFolders } from "./links.ts";

export interface LocalFilesReport {
  copied: string[];
  linked: string[];
  skipped: SkippedFile[];
}

/** Adds the links and the included files that a worktree never had. Edits and deletions stay. */
export async function addLocalFiles(
  ws: Workspace,
  worktree: Worktree,
  project: Project,
  included: IncludedFiles,
): Promise<LocalFilesReport> {
  const before = readLocalFiles(ws, worktree);
  const links = await linkFolders(ws, worktree.path, project);
  const had = new Set(before.copied.map(({ path }) => path));
  const wanted = included.paths
    .filter((path) => !had.has(path) && !links.linked.some((link) => isWithin(path, link)));
  const copies = await copyFromPrimary(ws, worktree.path, wanted);
  const report = {
    copied: copies.copied.map(({ path }) => path),
    linked: links.linked.filter((path) => !before.linked.includes(path)),
    skipped: [...included.skipped, ...links.skipped, ...copies.skipped],
  };
  if (report.copied.length + report.linked.length > 0) {
    writeLocalFiles(ws, worktree, {
      copied: [...before.copied, ...copies.copied],
      linked: [...before.linked, ...report.linked],
    });
  }
  announce(ws, report);
  const resolves = (root: string, path: string) =>
    unlessMissing(() => Deno.statSync(join(root, path)));
  for (const { path } of copies.copied.filter(({ kind }) => kind === "link")) {
    if (resolves(worktree.path, path) || !resolves(ws.repository.primary!, path)) continue;
    warn(
      ws.context,
      `The link ${path} leads nowhere here; include its target, or make it absolute`,
    );
  }
  return report;
}

function announce({ context }: Workspace, { copied, linked, skipped }: LocalFilesReport): void {
  if (copied.length > 0) inform(context, `Copied ${abridge(copied).join(", ")}`);
  if (linked.length > 0) inform(context, `Linked ${abridge(linked).join(", ")}`);
  for (const [reason, files] of Map.groupBy(skipped, ({ reason }) => reason)) {
    warn(context, `Skipped ${abridge(files.map(({ path }) => path)).join(", ")}: ${reason}`);
  }
}
