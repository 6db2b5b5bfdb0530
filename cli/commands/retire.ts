import { usageError } from "../../lib/errors.ts";
import { Targets } from "../../lib/retirement/targets.ts";
import type { Located } from "../../lib/store/locate.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { defineCommand, flag, type Invocation, worktreeArgument } from "../command.ts";
import { pickMany } from "../ui/prompts.ts";
import { locateEach, REMOVAL_FLAGS, runRemoval } from "../ui/removal_command.ts";

export default defineCommand({
  description: `Saves a worktree's final commit and local files, then removes its folder.
Anything that would be lost blocks it. Branches stay, unless you choose to
delete them and they have landed. \`wt restore\` brings the worktree back.`,
  examples: [
    ["wt retire add-history-search", "Review one worktree"],
    ["wt retire --merged --yes --delete-branch", "Clear away all that has landed"],
    ["wt retire --dry-run", "See what would happen, or what blocks it"],
  ],
  args: [{ ...worktreeArgument, repeated: true }],
  flags: {
    merged: flag.switch("Select every worktree whose commits have landed"),
    deleteBranch: flag.switch("With --yes, delete the local branch if it has landed"),
    deleteRemote: flag.switch("With --yes, delete the remote branch if it has landed"),
    setAside: flag.switch("Move unknown and oversized files into the retirement"),
    ...REMOVAL_FLAGS,
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    if (flags.merged && args.length > 0) {
      throw usageError("--merged selects worktrees itself", { hint: "Give names or --merged." });
    }
    const ws = await invocation.open();
    const targets = new Targets();
    const outside = [undefined, ws.repository.primary].includes(ws.repository.current);
    const checkouts = flags.merged
      ? await (await import("../../lib/operations/retirement/candidates.ts"))
        .landedWorktrees(ws, targets)
      : args.length === 0 && outside && ui.interactive && !flags.yes
      ? await pickReady(invocation, ws)
      : await locateEach(ws, args);
    if (flags.merged && checkouts.length === 0) ui.tell("No worktree has landed.");
    return await runRemoval(invocation, ws, checkouts, { ...flags, mode: "retire", targets });
  },
});

async function pickReady({ ui }: Invocation, ws: Workspace): Promise<Located[]> {
  const { retirementCandidates } = await import("../../lib/operations/retirement/candidates.ts");
  const candidates = await retirementCandidates(ws);
  for (const { plan: { name, blockers: [first] } } of candidates) {
    if (first) ui.tell(name, { text: ` stays: ${first.message}`, style: "dim" });
  }
  const ready = candidates.filter(({ plan }) => plan.blockers.length === 0);
  if (ready.length === 0) {
    ui.tell("No worktree is ready to retire. `wt retire <name>` shows what blocks one.");
    return [];
  }
  const choices = ready.map(({ located }) => ({ value: located, label: located.name }));
  return await pickMany(ui, "Review which? Space ticks a box, Enter goes on.", choices);
}
