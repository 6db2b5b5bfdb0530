import { basename, join } from "node:path";
import type { Environment } from "../context.ts";
import { failure } from "../errors.ts";
import { excludePaths, ignoredAmong, trackedUnder } from "../git/ignore.ts";
import { withLock } from "../journal/locks.ts";
import { exists, lstat, removeFile, unlessMissing } from "../system/files.ts";
import { type CommandLine, findProgram } from "../system/process.ts";
import type { Workspace } from "../workspace.ts";
import { runJob, SETUP_LOG } from "./commands.ts";
import { CUSTOM, type DetectedInstall, LOCKFILE } from "./detect_installs.ts";

/** A checkout that dependencies are installed in. */
export interface InstallSite {
  path: string;
  /** Its private git directory, which holds the log and the note of a prepared install. */
  gitDir: string;
  /** The variables for the project's own command. */
  env: Environment;
  /** Nobody has been given the checkout yet, so it holds just what wt put there. */
  fresh: boolean;
}

/** Runs an install's commands, and puts back the files that they were not meant to change. */
export async function runInstall(
  ws: Workspace,
  site: InstallSite,
  install: DetectedInstall,
  commands: readonly CommandLine[] = [install.command],
): Promise<void> {
  const cwd = join(site.path, install.folder);
  const custom = install.installer === CUSTOM;
  const options = { cwd, env: custom ? site.env : install.env, log: join(site.gitDir, SETUP_LOG) };
  for (const command of commands) {
    if (!findProgram(ws.context, command[0])) {
      throw failure("missing_program", `This project needs ${command[0]}, which is not on PATH`);
    }
    using _kept = keepFiles(install.keep.map((name) => join(cwd, name)), site.fresh);
    const label = custom ? command.at(-1)! : command.join(" ");
    await runJob(ws.context, command, { ...options, stage: "install", label });
  }
}

/**
 * Removes a lockfile that is absent now. In a fresh checkout it also puts the other files back as
 * they are now; in one that is in use, a change may be the user's.
 */
function keepFiles(paths: string[], fresh: boolean): Disposable {
  const read = (path: string) => unlessMissing(() => Deno.readFileSync(path));
  const before = paths.map((path) => ({ path, bytes: read(path) }));
  return {
    [Symbol.dispose]() {
      for (const { path, bytes } of before) {
        if (!bytes && (fresh || LOCKFILE.test(basename(path)))) removeFile(path);
        const changed = bytes && fresh && read(path)?.toBase64() !== bytes.toBase64();
        if (changed) Deno.writeFileSync(path, bytes);
      }
    },
  };
}

/** A repository that forgot to ignore `node_modules` still gets a clean worktree. */
export async function ignoreOutputs(
  ws: Workspace,
  checkout: string,
  install: DetectedInstall,
): Promise<void> {
  const outputs = install.outputs.map((name) => join(install.folder, name));
  const git = ws.git.at(checkout);
  const written = outputs.filter((path) => exists(join(checkout, path)));
  const ignored = await ignoredAmong(git, written);
  for (const path of written.filter((path) => !ignored.has(path))) {
    const ignoresItself = lstat(join(checkout, path, ".gitignore"))?.isFile;
    if (ignoresItself || (await trackedUnder(git, [path])).length > 0) continue;
    await withLock(ws, "repository", () => excludePaths(ws.repository.commonDir, [path]));
  }
}
