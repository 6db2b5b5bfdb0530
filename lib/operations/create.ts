import { loadIncludeRules } from "../config/include.ts";
import { currentProject, type Project } from "../config/settings.ts";
import { untrustedCommands } from "../config/trust.ts";
import { inform } from "../context.ts";
import { failure, usageError } from "../errors.ts";
import { hasFolder } from "../git/commits.ts";
import { withLock, worktreeLock } from "../journal/locks.ts";
import { type IncludedFiles, selectIncludedFiles } from "../provision/included_files.ts";
import type { Worktree } from "../store/worktrees.ts";
import { startEarly } from "../system/concurrency.ts";
import { formatBytes, newId } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type Base, describeBase, resolveBase } from "../worktrees/base.ts";
import { baseDirFor } from "../worktrees/base_dir.ts";
import { createCheckout, type CreationRequest } from "../worktrees/creation.ts";
import { isForeignBase } from "../worktrees/foreign.ts";
import { placeNewBranch, placeSlug, requireValidBranchName } from "../worktrees/naming.ts";
import { randomSlug, slugify } from "../worktrees/slug.ts";
import { findSpare } from "../worktrees/spares.ts";
import { AREAS } from "./areas.ts";
import { provision, type Provisioned } from "./provision.ts";

export const TASK_LIMIT = 1 << 20;

export interface CreateOptions {
  /** What the worktree is for. It names the branch. */
  task?: string;
  /** An exact name for the new branch. */
  branch?: string;
  /** The revision to start from, or a base that an earlier call returned. */
  base?: string | Base;
  /** Overrides the `fetch` setting. */
  fetch?: boolean;
  /** false skips install and setup. */
  setup?: boolean;
  title?: string;
  /** The agent of the first conversation. */
  agent?: string;
  /** The name under which the history records this; "new" by default. */
  operation?: string;
  /** Runs when the checkout exists, before it is provisioned. */
  onCheckout?: (ws: Workspace, worktree: Worktree) => void | Promise<void>;
}

export interface Created extends Provisioned {
  base: Base;
}

/** Makes a worktree on a new branch, ready to run. */
export async function createWorktree(ws: Workspace, options: CreateOptions = {}): Promise<Created> {
  const { task = "", branch, title = null } = options;
  requireTaskWithinLimit(task);
  const project = await currentProject(ws);
  const { settings } = project;
  const slug = branch === undefined ? slugify(task) || await randomSlug() : "";
  if (branch !== undefined || settings.branch_prefix) {
    await requireValidBranchName(ws, branch ?? settings.branch_prefix + slug);
  }
  const fetch = options.fetch ?? settings.fetch;
  const resolving = typeof options.base === "object"
    ? Promise.resolve(options.base)
    : resolveBase(ws, { explicit: options.base, configured: settings.base, fetch });
  // A fetch can take long enough for a check of the spare to grow stale.
  if (fetch) await resolving;
  const commit = startEarly(resolving.then(({ oid }) => oid));
  const headStart = startPreparing(ws, project, commit, options);
  const base = await resolving;
  inform(ws.context, describeBase(base));
  const baseDir = baseDirFor(ws, settings);
  const start = {
    baseRef: base.ref,
    baseOid: base.oid,
    foreign: isForeignBase(ws, base, options.base),
  };
  const created = await createAndProvision(ws, project, { ...options, headStart }, {
    operation: options.operation ?? "new",
    seed: { id: newId(), project: project.folder, ...start, task, title },
    commit: base.oid,
    baseDir,
    agent: options.agent,
    place: (ws) =>
      branch === undefined
        ? placeSlug(ws, baseDir, slug, settings.branch_prefix)
        : placeNewBranch(ws, baseDir, branch),
  });
  return { ...created, base };
}

export function requireTaskWithinLimit(task: string): void {
  if (task.length <= TASK_LIMIT) return;
  throw usageError(`The task is longer than the limit of ${formatBytes(TASK_LIMIT)}`, {
    hint: "Put the details in a file, and name that file in the task.",
  });
}

interface HeadStart {
  included: Promise<IncludedFiles> | undefined;
  nextSpare: CreationRequest["nextSpare"];
}

/** Starts the two slowest looks, at the primary's files and at a spare, so that they overlap. */
function startPreparing(
  ws: Workspace,
  project: Project,
  commit: string | Promise<string>,
  { setup = true, foreign = false }: { setup?: boolean; foreign?: boolean },
): HeadStart {
  const installs = setup && !foreign && untrustedCommands(ws, project, ["install"]).length === 0;
  const baseDir = baseDirFor(ws, project.settings);
  const find = () => findSpare(ws, { project: project.folder, baseDir, commit, installs });
  const early = [startEarly(find())];
  return {
    nextSpare: () => early.pop() ?? find(),
    included: foreign ? undefined : startEarly(selectIncludedFiles(ws, project.folder)),
  };
}

/** The creation pipeline, for every command that starts a task in a new worktree. */
export async function createAndProvision(
  ws: Workspace,
  project: Project,
  options: Pick<CreateOptions, "setup" | "onCheckout"> & { headStart?: HeadStart },
  request: CreationRequest,
): Promise<Provisioned> {
  const { setup, onCheckout } = options;
  const { seed, commit } = request;
  // What was started for the user's own code must not go to someone else's.
  const { included, nextSpare } = !seed.foreign && options.headStart ||
    startPreparing(ws, project, commit, { setup, foreign: seed.foreign });
  // An unreadable file must stop us before anything is made.
  await loadIncludeRules(ws, project.folder);
  if (project.folder && !await hasFolder(ws.git, commit, project.folder)) {
    throw failure("project_missing", `${project.folder} is not in the commit to start from`, {
      hint: "Commit it, then name that branch with --base.",
    });
  }
  return await withLock(ws, worktreeLock(seed), async (ws) => {
    const worktree = await createCheckout(ws, { ...request, nextSpare });
    await onCheckout?.(ws, worktree);
    const provisioned = await provision(ws, worktree, { setup, project, included, fresh: true });
    for (const area of AREAS) await area.afterCreate?.(ws, project, provisioned.worktree);
    return provisioned;
  });
}
