import { basename, dirname, join } from "node:path";
import type { Context } from "../../context.ts";
import { indexEntriesMatching } from "../../git/ignore.ts";
import { readText } from "../../system/files.ts";
import { capture, findProgram } from "../../system/process.ts";
import { sha256 } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import { describeFile } from "../copy_files.ts";
import { CUSTOM, type DetectedInstall } from "../detect_installs.ts";
import { Folder, type Reuse } from "../installers/installer.ts";
import { readPackageJson } from "../installers/package_json.ts";

export type ReusableInstall = DetectedInstall & { reuse: Reuse };

const SETTINGS_VARIABLE = /^(NODE_ENV|(npm|pnpm)_config_.*|YARN_.*|BUN_.*)$/i;
const USER_SETTINGS = [
  ...[".npmrc", ".yarnrc", ".bunfig.toml"],
  ...[".config/pnpm/rc", ".config/pnpm/config.yaml", "Library/Preferences/pnpm/rc"],
];

/** Which of these files, such as an ignored `.npmrc`, are inputs of an install. */
export function inputsAmong({ reuse }: ReusableInstall, paths: readonly string[]): string[] {
  const globs = reuse.inputs.map((glob) => glob.replace(/\\(.)/g, "$1"));
  return paths.filter((path) =>
    globs.some((glob) => {
      if (glob.startsWith("**/*")) return path.endsWith(glob.slice(4));
      if (glob.startsWith("**/")) return basename(path) === glob.slice(3);
      return glob.endsWith("/**") ? path.startsWith(glob.slice(0, -2)) : path === glob;
    })
  );
}

/**
 * A digest of all that determines an install's outputs, in a checkout whose tracked inputs are
 * unchanged. `undefined` if that cannot be known.
 */
export async function installKey(
  ws: Workspace,
  checkout: string,
  install: ReusableInstall,
  localFiles: readonly string[],
  localRoot: string = checkout,
): Promise<string | undefined> {
  const { context } = ws;
  const { installer, folder, outputs, reuse } = install;
  const [tracked, local, programs] = await Promise.all([
    indexEntriesMatching(ws.git.at(checkout), reuse.inputs),
    Promise.all(inputsAmong(install, localFiles).map((path) => describeFile(localRoot, path))),
    Promise.all(reuse.programs.map((name) => identify(context, name, join(checkout, folder)))),
  ]);
  // A link's target and a large file's content are not in the digest.
  if (tracked.some(({ mode }) => mode === "120000")) return;
  if (local.some((file) => file?.kind !== "file" || !file.sha256)) return;
  const variables = Object.entries(context.env).filter(([name]) => SETTINGS_VARIABLE.test(name));
  const settings = USER_SETTINGS.map((name) => readText(join(context.env.HOME ?? "/", name)));
  const scope = installer === CUSTOM ? ws.repositoryId : null;
  return await sha256(JSON.stringify([
    [reuse.prepare, folder, outputs, scope, tracked, local],
    [programs, variables.sort(), settings, Deno.build.target, Deno.umask()],
  ]));
}

const TELLS_VERSION = /^(node|bun|npm|pnpm|yarn|python3)$/;

/** What tells one version of a program from another, found as cheaply as is safe. */
async function identify(context: Context, name: string, cwd: string): Promise<unknown> {
  const found = findProgram(context, name);
  if (!found) return null;
  const path = Deno.realPathSync(found);
  const { size, mtime } = Deno.statSync(path);
  const manifest = readPackageJson(new Folder(dirname(dirname(path))));
  if (manifest.name === name || !TELLS_VERSION.test(name)) {
    return [path, size, mtime, manifest.version];
  }
  // It may be a version manager's shim, which stays the same while the version changes.
  return [path, size, mtime, (await capture(context, [found, "--version"], { cwd })).stdout];
}
