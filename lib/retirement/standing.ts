import { linkedGitDir } from "../git/links.ts";
import { isHeldByAnother, worktreeLock } from "../journal/locks.ts";
import { type Conversation, conversationsIn } from "../store/conversations.ts";
import type { Located } from "../store/locate.ts";
import { isInPlace } from "../store/ownership.ts";
import type { Worktree } from "../store/worktrees.ts";
import { exists, isWithin, lstat, realPath } from "../system/files.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type Blocker, blockOn } from "./blockers.ts";

/** Why wt may not even look at removing this checkout. */
export function blockOnIdentity(ws: Workspace, located: Located): Blocker[] {
  const { kind, name, path, worktree } = located;
  if (kind === "primary") {
    return blockOn(
      [path],
      "primary",
      "It is the primary checkout",
      "`wt list` shows the worktrees.",
    );
  }
  if (!worktree) {
    const hint = `Let wt manage it with \`wt adopt ${shellQuote(name)}\`.`;
    return blockOn([path], "not_ours", "wt did not make it", hint);
  }
  if (!exists(path) || (lstat(path)?.isDirectory && isInPlace(ws, worktree))) return [];
  const message = linkedGitDir(path) || exists(`${path}/.git`)
    ? "The folder is not the checkout that wt made"
    : "The folder has lost its link to the repository";
  return blockOn([path], "wrong_identity", message, "Run `wt verify` to see what happened.");
}

/** What the user, git and wt have said about a worktree, whatever is in its folder. */
export function blockOnStanding(
  ws: Workspace,
  { checkout }: Located,
  worktree: Worktree,
  { anyBranch }: { anyBranch: boolean },
): Blocker[] {
  const { path, branch } = worktree;
  const name = shellQuote(worktree.name);
  const conversations = conversationsIn(ws, worktree);
  const pinned = conversations.filter(({ pinned }) => pinned);
  const active = conversations.filter(({ archived }) => !archived);
  const switched = !anyBranch && branch && checkout?.branch && checkout.branch !== branch;
  const when = (condition: unknown) => condition ? [path] : [];
  return [
    ...blockOn(
      when(switched),
      "wrong_branch",
      `It is on ${checkout?.branch}, and not on its own branch ${branch}`,
      `Switch back, or accept the change with \`wt adopt ${name}\`.`,
    ),
    ...blockOn(when(worktree.pinned), "pinned", "It is pinned", `Run \`wt unpin ${name}\`.`),
    ...blockOn(
      pinned.map(describeConversation),
      "pinned",
      "A conversation in it is pinned",
      `Run \`wt unpin ${pinned.map(({ id }) => id).join(" ")}\`.`,
    ),
    ...blockOn(
      active.length > 1 ? active.map(describeConversation) : [],
      "shared_checkout",
      "Several conversations still use it",
      "Archive the finished ones with `wt archive <id>`.",
    ),
    ...blockOn(
      when(typeof checkout?.locked === "string"),
      "locked",
      `Git has it locked${checkout?.locked ? `: ${checkout.locked}` : ""}`,
      `Run \`git worktree unlock ${shellQuote(path)}\`.`,
    ),
    ...blockOn(
      [realPath(ws.context.databasePath)].filter((database) => isWithin(database, path)),
      "holds_database",
      "wt's database lies inside it",
      "Move the database out, and name its new place with --database.",
    ),
    ...blockOnSetup(ws, worktree),
  ];
}

export function blockOnSetup(ws: Workspace, worktree: Worktree): Blocker[] {
  const running = worktree.setup === "running" && isHeldByAnother(ws, worktreeLock(worktree));
  const hint = "Wait for it to end, then run the command again.";
  return blockOn(running ? [worktree.path] : [], "setup_running", "Its setup is running", hint);
}

function describeConversation({ id, title, request }: Conversation): string {
  return `${id}  ${(title ?? request).trim().split("\n", 1)[0]!.slice(0, 56)}`;
}
