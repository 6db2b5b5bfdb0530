import { dirname, join } from "node:path";
import { loadProject, type Project } from "../config/settings.ts";
import { untrustedCommands, untrustedError } from "../config/trust.ts";
import { warn } from "../context.ts";
import { toWtError, WtError } from "../errors.ts";
import { withLock, worktreeLock } from "../journal/locks.ts";
import { runProjectCommand, setupLogPath } from "../provision/commands.ts";
import { clearWayForLocalFiles, installDependencies } from "../provision/dependencies.ts";
import { plannedInstalls } from "../provision/detect_installs.ts";
import { type IncludedFiles, selectIncludedFiles } from "../provision/included_files.ts";
import type { InstallSite } from "../provision/install.ts";
import { addLocalFiles, type LocalFilesReport } from "../provision/local_files.ts";
import { assignPorts } from "../provision/ports.ts";
import { initialiseSubmodules } from "../provision/submodules.ts";
import { checkoutEnvironment } from "../store/environment.ts";
import { readLocalFiles } from "../store/local_files.ts";
import {
  gitIn,
  privatePath,
  projectPath,
  refreshWorktree,
  updateWorktree,
} from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, readText, removeFile } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { AREAS } from "./areas.ts";
import { requestCaching } from "./pool/requests.ts";

export interface ProvisionOptions {
  /** false adds local files and ports, and leaves install and setup for later. */
  setup?: boolean;
  /** Runs install and setup although they have finished before. */
  again?: boolean;
  /** The checkout was made a moment ago, and holds only what wt put there. */
  fresh?: boolean;
  /** Things that the caller has loaded already. */
  project?: Project;
  included?: Promise<IncludedFiles>;
}

export interface Provisioned {
  worktree: Worktree;
  /** The project's folder inside the worktree. */
  path: string;
  files: LocalFilesReport;
}

/**
 * Makes a worktree ready to run: submodules, local files, ports, install, setup. What is done is
 * not done again. A failure keeps the checkout, marks it broken and throws.
 */
export function provision(
  ws: Workspace,
  target: Worktree,
  options: ProvisionOptions = {},
): Promise<Provisioned> {
  return withLock(ws, worktreeLock(target), async (ws) => {
    let worktree = refreshWorktree(ws, target);
    const path = projectPath(worktree);
    if (worktree.foreign) {
      const retry = retryCommand(worktree);
      warn(ws.context, `Someone else's code: nothing was copied in or run. ${retry} allows that`);
      return { worktree, path, files: { copied: [], linked: [], skipped: [] } };
    }
    const project = options.project ?? await loadProject(ws, worktree.project);
    const finished = worktree.setup === "done" && !options.again;
    try {
      if (!finished) worktree = updateWorktree(ws, worktree, { setup: "running" });
      await initialiseSubmodules(ws, gitIn(ws, worktree));
      const included = await (options.included ?? selectIncludedFiles(ws, project.folder));
      const fresh = options.fresh ?? false;
      const links = project.settings.link.map((link) => join(project.folder, link));
      await clearWayForLocalFiles(siteOf(ws, worktree, fresh), [...included.paths, ...links]);
      const files = await addLocalFiles(ws, worktree, project, included);
      worktree = await assignPorts(ws, worktree, project.settings.ports);
      if (finished) return { worktree, path, files };

      const done = options.setup !== false &&
        await installAndSetUp(ws, worktree, project, fresh);
      worktree = updateWorktree(ws, worktree, { setup: done ? "done" : "pending" });
      for (const area of done ? AREAS : []) await area.afterSetup?.(ws, worktree);
      return { worktree: refreshWorktree(ws, worktree), path, files };
    } catch (cause) {
      if (finished) throw cause;
      throw markBroken(ws, worktree, toWtError(cause));
    }
  });
}

/** Returns false if it stopped at a command that is not trusted. */
async function installAndSetUp(
  ws: Workspace,
  worktree: Worktree,
  project: Project,
  fresh: boolean,
): Promise<boolean> {
  const { path } = worktree;
  const untrusted = untrustedCommands(ws, project, ["install", "setup"]);
  removeFile(setupLogPath(ws, worktree));
  if (!untrusted.includes("install")) {
    const localFiles = readLocalFiles(ws, worktree).copied.map(({ path }) => path);
    const installs = plannedInstalls(path, project);
    const { uncached } = await installDependencies(
      ws,
      siteOf(ws, worktree, fresh),
      installs,
      localFiles,
    );
    if (uncached && fresh) requestCaching(ws, project, worktree);
  }
  if (untrusted.length > 0) {
    const { message, hint } = untrustedError(project, untrusted);
    warn(ws.context, `Not set up: ${message}. ${hint} Then run ${retryCommand(worktree)}.`);
    return false;
  }
  if (project.settings.setup) {
    const started = updateWorktree(ws, worktree, { setupRan: true });
    await runProjectCommand(ws, started, project, "setup");
  }
  return true;
}

function siteOf(ws: Workspace, worktree: Worktree, fresh: boolean): InstallSite {
  const env = checkoutEnvironment(ws, worktree);
  return { path: worktree.path, gitDir: privatePath(ws, worktree), env, fresh };
}

function retryCommand({ name }: Worktree): string {
  return `\`wt setup ${shellQuote(name)}\``;
}

function markBroken(ws: Workspace, worktree: Worktree, error: WtError): WtError {
  const log = setupLogPath(ws, worktree);
  const path = projectPath(worktree);
  try {
    const text = [error.message, ...error.evidence.filter((line) => !line.endsWith(log)), ""];
    Deno.writeTextFileSync(log, text.join("\n"), { append: true, mode: 0o600 });
    updateWorktree(ws, worktree, { setup: "failed" });
  } catch {
    // On a full disk the record stays "running", which reads as broken once we have exited.
  }
  return new WtError(
    error.kind === "interrupted" ? error.kind : "failed",
    error.code,
    error.message,
    {
      evidence: [...new Set([...error.evidence, `Log: ${log}`]), `The checkout is kept: ${path}`],
      hint: `${adviceOnSibling(ws, worktree, log) ?? "Fix the cause"}, then run ${
        retryCommand(worktree)
      }.`,
      details: { name: worktree.name, path, log },
      cause: error.cause,
    },
  );
}

/** A dependency at `../name` is looked for beside the worktree, where it is not. */
function adviceOnSibling(ws: Workspace, { path }: Worktree, log: string): string | undefined {
  const [here, there] = [dirname(path), dirname(ws.git.cwd)];
  const name = readText(log)?.split(`${here}/`).slice(1).map((rest) => /^[\w.@-]+/.exec(rest)?.[0])
    .find((name) => name && !exists(join(here, name)) && exists(join(there, name)));
  const link = name && `ln -s ${shellQuote(join(there, name))} ${shellQuote(here)}`;
  return link && `../${name} is not beside the worktrees. Run \`${link}\``;
}
