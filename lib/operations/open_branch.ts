import { currentProject } from "../config/settings.ts";
import { inform } from "../context.ts";
import { failure } from "../errors.ts";
import { remoteNames } from "../git/config.ts";
import { defaultBranch, readRefs, resolveCommit, shortRef } from "../git/refs.ts";
import { newId, shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { describeBase, resolveBase, splitRemoteBranch } from "../worktrees/base.ts";
import { baseDirFor } from "../worktrees/base_dir.ts";
import { isForeignBranch } from "../worktrees/foreign.ts";
import { placeBranch, type Placement } from "../worktrees/naming.ts";
import { createAndProvision } from "./create.ts";
import type { Provisioned } from "./provision.ts";

/** A branch that can be checked out: a local one, or a remote one with no local twin yet. */
export interface ExistingBranch extends Pick<Placement, "upstream"> {
  branch: string;
  commit: string;
}

/** Finds `name` among local branches, then as `<remote>/<branch>`, then on any one remote. */
export async function findBranch(ws: Workspace, name: string): Promise<ExistingBranch | undefined> {
  const qualified = splitRemoteBranch(ws, name);
  const remotes = remoteNames(ws.repository.config).map((remote) => ({ remote, branch: name }));
  const upstreams = qualified ? [qualified, ...remotes] : remotes;
  const remoteRef = (at: { remote: string; branch: string }) =>
    `refs/remotes/${at.remote}/${at.branch}`;
  const locals = qualified ? [name, qualified.branch] : [name];
  const refs = await readRefs(ws.git, [
    ...locals.map((branch) => `refs/heads/${branch}`),
    ...upstreams.map(remoteRef),
  ]);
  for (const branch of locals) {
    const local = refs.get(`refs/heads/${branch}`);
    if (local) return { branch, commit: local.oid };
  }
  const found = upstreams.filter((upstream) => refs.get(remoteRef(upstream))?.target === "");
  const upstream = found.length === 1 ? found[0] : found.find(({ remote }) => remote === "origin");
  if (upstream) {
    return { branch: upstream.branch, commit: refs.get(remoteRef(upstream))!.oid, upstream };
  }
  if (found.length === 0) return;
  throw failure("ambiguous_branch", `Several remotes have a branch named ${name}`, {
    hint: `Name one, as in \`wt open ${shellQuote(shortRef(remoteRef(found[0]!)))}\`.`,
  });
}

/** Makes a worktree for a branch that has none. A remote branch gets a local one that tracks it. */
export async function createForBranch(
  ws: Workspace,
  { branch, commit, upstream }: ExistingBranch,
  { setup, operation = "open" }: { setup?: boolean; operation?: string } = {},
): Promise<Provisioned> {
  const project = await currentProject(ws);
  const mainLine = project.settings.base ?? (await defaultBranch(ws.git, ws.repository))?.ref;
  const known = mainLine && await resolveCommit(ws.git, mainLine);
  const base = await resolveBase(ws, { configured: known ? mainLine : commit, fetch: false });
  inform(ws.context, describeBase(base));
  const baseDir = baseDirFor(ws, project.settings);
  return await createAndProvision(ws, project, { setup }, {
    operation,
    seed: {
      id: newId(),
      project: project.folder,
      baseRef: base.ref,
      baseOid: base.oid,
      task: "",
      foreign: isForeignBranch(ws, branch),
    },
    commit,
    baseDir,
    place: (ws) => ({ ...placeBranch(ws, baseDir, branch), createBranch: !!upstream, upstream }),
  });
}
