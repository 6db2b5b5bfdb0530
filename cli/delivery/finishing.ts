import { retained } from "../../lib/delivery/codes.ts";
import { command } from "../../lib/delivery/machine.ts";
import { shortOid } from "../../lib/git/refs.ts";
import type { Cleanup } from "../../lib/operations/delivery/cleanup.ts";
import { finishTask } from "../../lib/operations/delivery/finish.ts";
import {
  type FinishOptions,
  planFinish,
  type ReviewedPlan,
} from "../../lib/operations/delivery/finish_plan.ts";
import { explainBlocker } from "../../lib/retirement/blockers.ts";
import type { Worktree } from "../../lib/store/worktrees.ts";
import { abridge, formatSpan } from "../../lib/system/text.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { offerToCloseWindows } from "../ui/agent_windows.ts";
import { requireConsent } from "../ui/prompts.ts";
import { offerToDiscardRivals } from "../ui/rivals.ts";
import { stepOutOf } from "../ui/shell_directory.ts";
import { firstLine, type Span } from "../ui/text.ts";
import { describeSize, fileLines, tellCondition, tellNext } from "./render.ts";

/** Asks, delivers and reports: the common part of `wt finish` and `wt recover --save`. */
export async function finishWithConsent(
  invocation: Invocation<{ yes: boolean }>,
  ws: Workspace,
  worktree: Worktree,
  options: FinishOptions,
): Promise<void> {
  const { flags, ui } = invocation;
  const confirmed = flags.yes || await planFinish(ws, worktree, options);
  if (confirmed !== true) {
    for (const line of planLines(confirmed)) ui.tell(...line);
    const anyway = confirmed.concerns.length > 0 ? " anyway" : "";
    await requireConsent(ui, { yes: false, question: `Deliver to ${confirmed.branch}${anyway}?` });
  }
  if (options.retain === undefined) await offerToCloseWindows(invocation, ws, [worktree]);
  const result = await finishTask(ws, worktree, { ...options, confirmed });
  const { name, commit, branch, review, cleanup } = result;
  ui.result(result, () =>
    ui.print(
      commit
        ? `Delivered ${name} to ${branch} as ${shortOid(commit)} (${describeSize(review)})`
        : `Delivered ${name}: ${branch} holds all of it already`,
    ));
  reportCleanup(invocation, ws, worktree, cleanup);
  await offerToDiscardRivals(invocation, ws, worktree);
}

export function planLines(plan: ReviewedPlan): Span[][] {
  const { name, branch, review, retain, cleanupBlockers } = plan;
  const kept = typeof retain === "number" ? `for ${formatSpan(retain)}` : "until you remove it";
  const retire = cleanupBlockers.length > 0 ? "keep the worktree, as below" : "retire the worktree";
  const facts = {
    Commit: plan.alreadyThere ? `none; ${branch} holds it already` : firstLine(plan.message),
    Onto: `${branch} (${shortOid(plan.head)})`,
    Review: `revision ${review.revision}, validation ${review.validation}`,
    Then: retain === null ? retire : `keep the worktree ${kept}`,
    Changes: describeSize(review),
  };
  return [
    [{ text: `Finish ${name}`, style: "bold" }],
    ...Object.entries(facts).map(([label, value]): Span[] => [
      { text: `  ${label.padEnd(9)}`, style: "dim" },
      value,
    ]),
    ...fileLines(review.files, 12).map((line) => ["  ", ...line]),
    ...plan.concerns.map(({ message }): Span[] => [{ text: "note: ", style: "yellow" }, message]),
    ...cleanupBlockers.length > 0
      ? [[{ text: "Keeps the worktree", style: "yellow" } as const]]
      : [],
    ...cleanupBlockers.flatMap(explainBlocker).map((line) => [`  ${line}`]),
  ];
}

export function reportCleanup(
  invocation: Invocation,
  ws: Workspace,
  worktree: Worktree,
  cleanup: Cleanup,
): void {
  const { ui } = invocation;
  if (cleanup.status === "pending") return tellCondition(ui, cleanup, cleanup.evidence);
  if (cleanup.status === "retained") {
    return tellCondition(ui, retained(worktree, cleanup.until));
  }
  stepOutOf(invocation, worktree.path, ws.git.cwd);
  const { outcome, reason, name } = cleanup.localBranch ?? {};
  ui.tell(`Retired the worktree${outcome === "deleted" ? " and deleted its branch" : ""}`);
  if (cleanup.editedFiles.length > 0) {
    ui.tell(`Saved, and not delivered: the edited ${abridge(cleanup.editedFiles, 3).join(", ")}`);
    ui.tell(`  ${command("restore", worktree)} brings them back`);
  }
  if (outcome !== "kept" && outcome !== "failed") return;
  ui.tell(`The branch ${name} stays: ${reason}`);
  tellNext(ui, `Try again with ${command("retire --delete-branch", worktree)}.`);
}
