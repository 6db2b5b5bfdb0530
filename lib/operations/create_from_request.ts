import { currentProject } from "../config/settings.ts";
import { inform } from "../context.ts";
import { failure } from "../errors.ts";
import { remoteNames } from "../git/config.ts";
import { readRemoteRefs } from "../git/remotes.ts";
import { newId } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { describeBase, fetchInTurn, resolveBase } from "../worktrees/base.ts";
import { baseDirFor } from "../worktrees/base_dir.ts";
import { placeNewBranch, placeSlug, requireValidBranchName } from "../worktrees/naming.ts";
import { createAndProvision, type Created, type CreateOptions } from "./create.ts";

/** Checks out a GitHub pull request or a GitLab merge request as a foreign worktree. */
export async function createFromRequest(
  ws: Workspace,
  number: number,
  options: Pick<CreateOptions, "task" | "branch" | "title" | "agent"> & { base?: string } = {},
): Promise<Created> {
  const { branch, title = null, agent } = options;
  if (branch !== undefined) await requireValidBranchName(ws, branch);
  const project = await currentProject(ws);
  const { settings } = project;
  const { remote, ref, commit } = await findRequest(ws, number);
  await fetchInTurn(ws, remote, [ref]);
  const base = await resolveBase(ws, {
    explicit: options.base,
    configured: settings.base,
    fetch: false,
  });
  inform(ws.context, describeBase(base));
  const baseDir = baseDirFor(ws, settings);
  const task = options.task || `Request ${number} on ${remote}`;
  const start = { baseRef: base.ref, baseOid: base.oid };
  const created = await createAndProvision(ws, project, {}, {
    operation: "new",
    seed: { id: newId(), project: project.folder, ...start, task, title, foreign: true },
    commit,
    baseDir,
    agent,
    place: (ws) =>
      branch === undefined
        ? placeSlug(ws, baseDir, `pr-${number}`, settings.branch_prefix)
        : placeNewBranch(ws, baseDir, branch),
  });
  return { ...created, base };
}

async function findRequest(
  ws: Workspace,
  number: number,
): Promise<{ remote: string; ref: string; commit: string }> {
  const refs = [`refs/pull/${number}/head`, `refs/merge-requests/${number}/head`];
  const all = remoteNames(ws.repository.config);
  // In a fork, requests live in the repository that was forked.
  const usual = ["origin", "upstream"].filter((remote) => all.includes(remote));
  const remotes = usual.length > 0 ? usual : all;
  for (const remote of remotes) {
    const [found] = await readRemoteRefs(ws.git, remote, refs);
    if (found) return { remote, ref: found[0], commit: found[1] };
  }
  throw failure("request_not_found", `There is no pull or merge request ${number}`, {
    evidence: [`Looked for ${refs.join(" and ")} on ${remotes.join(" and ") || "no remote"}.`],
    hint: "Check the number, and `git remote -v`.",
  });
}
