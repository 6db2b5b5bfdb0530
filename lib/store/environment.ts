import type { Environment } from "../context.ts";
import type { Workspace } from "../workspace.ts";
import type { Worktree } from "./worktrees.ts";

/** The variables that setup, teardown, `wt exec` and agents get. */
export function checkoutEnvironment(
  ws: Workspace,
  checkout: Pick<Worktree, "name" | "branch" | "path"> & Partial<Pick<Worktree, "ports">>,
): Environment {
  const ports = Object.entries(checkout.ports ?? {}).map(([name, port]) => [name, String(port)]);
  return {
    ...Object.fromEntries(ports),
    WT_NAME: checkout.name,
    WT_BRANCH: checkout.branch ?? "",
    WT_PATH: checkout.path,
    WT_PRIMARY: ws.repository.primary ?? "",
    WT_DATABASE: ws.context.databasePath,
  };
}
