import { shortRef } from "../git/refs.ts";
import type { RemoteBranch } from "../store/retirements.ts";
import type { Workspace } from "../workspace.ts";

export function upstreamOf({ repository }: Workspace, branch: string | null): RemoteBranch | null {
  const [remote, merge] = ["remote", "merge"]
    .map((key) => repository.config.get(`branch.${branch}.${key}`));
  return branch && remote && merge?.startsWith("refs/heads/")
    ? { remote, branch: shortRef(merge) }
    : null;
}

export function trackingRef({ remote, branch }: RemoteBranch): string {
  return `refs/remotes/${remote}/${branch}`;
}

/** The remote-tracking ref that a local base follows, where merged work arrives first. */
export function upstreamOfBase(ws: Workspace, baseRef: string | null): string | undefined {
  const upstream = baseRef?.startsWith("refs/heads/") && upstreamOf(ws, shortRef(baseRef));
  return upstream ? trackingRef(upstream) : undefined;
}
