import { warn } from "../../lib/context.ts";
import { toWtError } from "../../lib/errors.ts";
import { openCheckout } from "../../lib/operations/open.ts";
import { restoreWorktree } from "../../lib/operations/restore.ts";
import { setPinned } from "../../lib/operations/retirement/pin.ts";
import { abridge } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { type Choice, pickOne } from "../ui/prompts.ts";
import { reviewAndTell } from "../ui/review_and_tell.ts";
import { moveShellTo } from "../ui/shell_directory.ts";
import type { Terminal } from "../ui/terminal.ts";
import { firstLine } from "../ui/text.ts";
import type { Entry } from "./entries.ts";

/** Gives the folder to go to, if it ends the visit. */
type Action = () => Promise<string | void>;

/** Shows one worktree, and does what the user picks. A failure leads back to the list. */
export async function actOn(
  invocation: Invocation,
  ws: Workspace,
  entry: Entry,
): Promise<"opened" | void> {
  const { ui } = invocation;
  describe(ui, entry);
  const action = await pickOne(ui, `What about ${entry.worktree.name}?`, [
    ...actionsFor(invocation, ws, entry),
    { label: "Back", value: () => Promise.resolve() },
  ]);
  const path = await action().catch((thrown) => {
    const error = toWtError(thrown);
    if (error.kind === "interrupted") throw error;
    warn(ws.context, error.message);
    for (const line of [...error.evidence, ...error.hint ? [error.hint] : []]) ui.tell(`  ${line}`);
  });
  if (!path) return;
  ui.printPath(path);
  moveShellTo(invocation, path);
  return "opened";
}

function describe(ui: Terminal, { worktree, blockers }: Entry): void {
  const facts = {
    Task: firstLine(worktree.title ?? worktree.task),
    Branch: worktree.branch,
    Path: worktree.path,
  };
  const tell = (label: string, text: string) =>
    ui.tell({ text: `   ${label.padEnd(8)}`, style: "dim" }, text);
  for (const [label, value] of Object.entries(facts)) if (value) tell(label, value);
  for (const { message, paths } of blockers) {
    tell("Kept", message);
    for (const path of abridge(paths, 4)) tell("", `  ${path}`);
  }
}

function actionsFor(invocation: Invocation, ws: Workspace, entry: Entry): Choice<Action>[] {
  const { worktree, located } = entry;
  if (!located) {
    const restore = async () => (await restoreWorktree(ws, worktree)).path;
    return [{ label: "Restore", hint: "bring it back, and open it", value: restore }];
  }
  const { name, pinned } = worktree;
  return [
    { label: "Open", value: async () => (await openCheckout(ws, name)).path },
    {
      label: pinned ? "Unpin" : "Pin",
      hint: pinned ? "allow retiring it" : "keep it from being retired",
      value: async () => void await setPinned(ws, name, !pinned),
    },
    {
      label: "Retire",
      hint: "you review it first",
      value: () => reviewAndTell(invocation, ws, [located], "retire"),
    },
  ];
}
