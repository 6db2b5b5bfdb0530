import { dirname, join } from "node:path";
import { warn } from "../context.ts";
import { hashFiles } from "../git/entries.ts";
import { exportEntries } from "../git/export_entries.ts";
import { underCleanFilter } from "../git/unreported.ts";
import { makePrivateFolder } from "../system/files.ts";
import { scratchFolder } from "../system/scratch_folder.ts";
import { abridge } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { scratchWorkspace } from "./checkout.ts";
import { copyItem, sameContent } from "./disk.ts";
import type { FileStep, Places } from "./file_steps.ts";

/**
 * Copies to `folder` the files about to be replaced that hold something a clean filter keeps from
 * git, such as a notebook's outputs. No merge can carry that over.
 */
export async function keepFilteredFiles(
  ws: Workspace,
  { root, copies }: Places,
  steps: readonly FileStep[],
  folder: string,
): Promise<void> {
  const replaced = steps.flatMap(({ path, from }) => from?.kind === "file" ? { path, from } : []);
  const filtered = await underCleanFilter(ws.git.at(root), ws.repository.config, replaced);
  if (filtered.length === 0) return;
  using scratch = scratchWorkspace(ws);
  using checkedOut = scratchFolder();
  const git = scratch.git.at(root);
  const [unknown, again] = [
    new Map(filtered.map(({ path }) => [path, null])),
    `${checkedOut.path}/files`,
  ];
  await exportEntries(git, await hashFiles(git, unknown), again);
  const lossy = filtered.filter(({ path, from }) =>
    !sameContent(from, join(copies, from.copy!), join(again, path))
  );
  for (const { path, from } of lossy) {
    makePrivateFolder(dirname(join(folder, path)));
    copyItem(from, join(copies, from.copy!), join(folder, path));
  }
  if (lossy.length === 0) return;
  const names = abridge(lossy.map(({ path }) => path)).join(", ");
  warn(ws.context, `What a git filter hides in ${names} is replaced. Copies are in ${folder}`);
}
