import { basename, join } from "node:path";
import { isWithin, listFolder } from "../system/files.ts";
import { scratchFolder } from "../system/scratch_folder.ts";
import { type Entries, withEntries } from "./entries.ts";
import type { Git } from "./git.ts";

const ATTRIBUTES = ".gitattributes";

/**
 * Writes entries below another folder, as a checkout would: filters and line endings apply.
 * An attributes file among them counts in place of the checkout's, and as gone if it is `null`.
 */
export async function exportEntries(git: Git, entries: Entries, folder: string): Promise<void> {
  if (!entries.values().some(Boolean)) return;
  const write = (git: Git) =>
    withEntries(git, entries, (git) => git.run(["checkout-index", "-a", `--prefix=${folder}/`]));
  const replaced = [...entries.keys()].filter((path) => basename(path) === ATTRIBUTES);
  if (replaced.length === 0) return void await write(git);
  // Git prefers the attributes on disk to the index's, so it is shown a checkout without them.
  using scratch = scratchFolder();
  const view = join(scratch.path, "checkout");
  mirror(git.cwd, view, "", replaced);
  const env = { GIT_DIR: await git.text(["rev-parse", "--absolute-git-dir"]), GIT_WORK_TREE: view };
  await write(git.at(view).with({ env }));
}

/** Links in all but the `omitted` files, as a filter may be a script of the project. */
function mirror(root: string, view: string, folder: string, omitted: string[]): void {
  Deno.mkdirSync(join(view, folder));
  for (const { name, isFile, isDirectory } of listFolder(join(root, folder))) {
    const path = join(folder, name);
    if (omitted.some((file) => isWithin(file, path))) {
      if (isDirectory) mirror(root, view, path, omitted);
    } else if (name === ATTRIBUTES && isFile) {
      // Git does not follow a link to one.
      Deno.copyFileSync(join(root, path), join(view, path));
    } else {
      Deno.symlinkSync(join(root, path), join(view, path));
    }
  }
}
