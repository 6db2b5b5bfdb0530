import { basename, dirname, join, resolve } from "node:path";
import { indexEntriesMatching } from "../../git/ignore.ts";
import { readStatus } from "../../git/status.ts";
import {
  isWithin,
  readJson,
  removeFile,
  removeWithEmptyParents,
  writeJson,
} from "../../system/files.ts";
import type { CommandLine } from "../../system/process.ts";
import { filesContaining, findFiles } from "../../system/trees.ts";
import type { Workspace } from "../../workspace.ts";
import { CUSTOM } from "../detect_installs.ts";
import type { InstallSite } from "../install.ts";
import { Folder } from "../installers/installer.ts";
import { readPackageJson } from "../installers/package_json.ts";
import type { ReusableInstall } from "./key.ts";

/** An install that was made without its scripts, and what finishing it elsewhere takes. */
export interface PreparedInstall {
  key: string;
  /** Relative to the checkout. */
  outputs: string[];
  /** The checkout that it was made in, and the text files that name that path. */
  madeAt: string;
  filesWithPath: string[];
  refresh: CommandLine[];
}

/** Present in a checkout's private git directory while its outputs are prepared but unfinished. */
const NOTE = "wt-prepared.json";

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];
const PROJECT_SCRIPTS = [...INSTALL_SCRIPTS, "prepublish", "preprepare", "prepare", "postprepare"]
  .concat("dependencies", "pnpm:devPreinstall");

export function readPrepared({ gitDir }: Pick<InstallSite, "gitDir">): PreparedInstall | undefined {
  return readJson(join(gitDir, NOTE));
}

export function notePrepared({ gitDir }: InstallSite, prepared: PreparedInstall | undefined): void {
  if (prepared) writeJson(join(gitDir, NOTE), prepared);
  else removeFile(join(gitDir, NOTE));
}

/** Takes unfinished outputs out of a checkout, so that an ordinary install starts clean. */
export async function removePrepared(site: InstallSite): Promise<void> {
  for (const output of readPrepared(site)?.outputs ?? []) {
    await removeWithEmptyParents(site.path, output);
  }
  notePrepared(site, undefined);
}

/** Whether the project, or any package in the checkout, runs scripts of its own on install. */
export async function hasProjectScripts(ws: Workspace, checkout: string): Promise<boolean> {
  const manifests = await indexEntriesMatching(ws.git.at(checkout), ["**/package.json"]);
  return manifests.some(({ path }) => hasScripts(join(checkout, dirname(path)), PROJECT_SCRIPTS));
}

/** Looks at what a prepare command wrote. Returns the reason if that cannot be used elsewhere. */
export async function inspectPrepared(
  ws: Workspace,
  checkout: string,
  install: ReusableInstall,
  key: string,
): Promise<PreparedInstall | string> {
  const outputs = new Set<string>();
  for (const { code, path } of await readStatus(ws.git.at(checkout), { ignored: true })) {
    const output = /^[?!]/.test(code) && outputHolding(install, path.replace(/\/$/, ""));
    if (!output) return `it writes ${path}, which is not one of its outputs`;
    outputs.add(output);
  }
  const paths = [...outputs];
  if (install.installer === CUSTOM && paths.length === 0) return "it writes none of its outputs";
  const find = (...tests: string[]) =>
    findFiles(ws.context, checkout, paths, [...tests, "-print0"]);
  const [links, manifests, filesWithPath, project] = await Promise.all([
    find("-type", "l"),
    find("-name", "package.json"),
    filesContaining(ws.context, checkout, paths, basename(checkout)),
    hasProjectScripts(ws, checkout),
  ]);
  const outward = links.find((link) => {
    const target = Deno.readLinkSync(join(checkout, link));
    return target.startsWith("/") || !isWithin(resolve(checkout, dirname(link), target), checkout);
  });
  if (outward) return `the link ${outward} depends on where the checkout is`;
  const fixed = filesWithPath.find((path) => !install.reuse.pathsIn?.test(path));
  if (fixed) return `${fixed} holds the checkout's path`;

  const dependencies = manifests.flatMap((manifest) => {
    const name = /(?:^|\/)node_modules\/((?:@[^/]+\/)?[^/]+)\/package\.json$/.exec(manifest)?.[1];
    return name && hasScripts(join(checkout, dirname(manifest)), INSTALL_SCRIPTS) ? name : [];
  });
  const refresh = install.reuse.refresh({ dependencies: [...new Set(dependencies)], project });
  if (!refresh) return `${install.installer} cannot run ${dependencies[0]}'s install script later`;
  return { key, outputs: paths, madeAt: checkout, filesWithPath, refresh };
}

/** The output that a path from `git status` is, lies in, or is the ignored parent of. */
function outputHolding(install: ReusableInstall, path: string): string | undefined {
  if (install.installer !== CUSTOM) return /^(.*?\/)??node_modules(?=\/|$)/s.exec(path)?.[0];
  const outputs = install.outputs.map((output) => join(install.folder, output));
  return outputs.find((output) => isWithin(path, output)) ??
    (outputs.some((output) => isWithin(output, path)) ? path : undefined);
}

function hasScripts(path: string, names: readonly string[]): boolean {
  const folder = new Folder(path);
  const { scripts } = readPackageJson(folder);
  return names.some((name) => scripts?.[name]) || folder.has("binding.gyp");
}
