import { basename, dirname, join } from "node:path";
import { inform } from "../../context.ts";
import { detectInstalls, LOCKFILE } from "../../provision/detect_installs.ts";
import type { Workspace } from "../../workspace.ts";

/** wt installs nothing in the primary, so it says when a changed lockfile calls for that. */
export function adviseInstall(ws: Workspace, root: string, files: readonly { path: string }[]) {
  for (const { path } of files.filter(({ path }) => LOCKFILE.test(basename(path)))) {
    // Go and Cargo, which have no outputs, fetch what they lack by themselves.
    const install = detectInstalls(join(root, dirname(path)), "")
      .find(({ keep, outputs }) => keep.includes(basename(path)) && outputs.length > 0);
    if (!install) continue;
    const where = path.includes("/") ? `the primary's ${dirname(path)}` : "the primary";
    inform(ws.context, `${path} changed; run \`${install.command.join(" ")}\` in ${where}`);
  }
}
