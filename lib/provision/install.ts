import { join } from "node:path";
import { failure } from "../errors.ts";
import { excludePaths, ignoredAmong, trackedUnder } from "../git/ignore.ts";
import { withLock } from "../journal/locks.ts";
import { exists, lstat, removeFile, unlessMissing } from "../system/files.ts";
import { findProgram } from "../system/process.ts";
import type { Workspace } from "../workspace.ts";
import { runJob } from "./commands.ts";
import type { DetectedInstall } from "./detect_installs.ts";

/** Runs a detected install, and leaves the tree as clean as it found it. */
export async function runInstall(
  ws: Workspace,
  checkout: string,
  install: DetectedInstall,
  log: string,
): Promise<void> {
  const { command, env } = install;
  const cwd = join(checkout, install.folder);
  if (!findProgram(ws.context, command[0])) {
    throw failure("missing_program", `This project needs ${command[0]}, which is not on PATH`);
  }
  {
    using _kept = keepFiles(install.keep.map((name) => join(cwd, name)));
    await runJob(ws.context, command, {
      stage: "install",
      label: command.join(" "),
      cwd,
      env,
      log,
    });
  }
  await ignoreOutputs(ws, checkout, install.outputs.map((name) => join(install.folder, name)));
}

/** Puts these files back as they are now, or removes them if they are absent now. */
function keepFiles(paths: string[]): Disposable {
  const read = (path: string) => unlessMissing(() => Deno.readFileSync(path));
  const before = paths.map((path) => ({ path, bytes: read(path) }));
  return {
    [Symbol.dispose]() {
      for (const { path, bytes } of before) {
        if (!bytes) removeFile(path);
        else if (read(path)?.toBase64() !== bytes.toBase64()) Deno.writeFileSync(path, bytes);
      }
    },
  };
}

/** A repository that forgot to ignore `node_modules` still gets a clean worktree. */
async function ignoreOutputs(ws: Workspace, checkout: string, outputs: string[]): Promise<void> {
  const git = ws.git.at(checkout);
  const written = outputs.filter((path) => exists(join(checkout, path)));
  const ignored = await ignoredAmong(git, written);
  for (const path of written.filter((path) => !ignored.has(path))) {
    const ignoresItself = lstat(join(checkout, path, ".gitignore"))?.isFile;
    if (ignoresItself || (await trackedUnder(git, [path])).length > 0) continue;
    await withLock(ws, "repository", () => excludePaths(ws.repository.commonDir, [path]));
  }
}
