import { shortOid } from "../../lib/git/refs.ts";
import type { RemovalMode } from "../../lib/operations/area.ts";
import type { RetirementPlan, RetirementResult } from "../../lib/operations/retire.ts";
import { describeBlocker } from "../../lib/retirement/blockers.ts";
import type { BranchOutcome } from "../../lib/retirement/branch_deletion.ts";
import type { BranchReview } from "../../lib/retirement/branch_review.ts";
import { describeProcess } from "../../lib/retirement/processes.ts";
import { abridge, shellQuote } from "../../lib/system/text.ts";
import type { Span } from "./text.ts";

export function describePlan(plan: RetirementPlan): Span[][] {
  const { name, path, branch, head, blockers, localBranch } = plan;
  const remoteBranch = plan.remoteBranch?.verdict === "absent" ? null : plan.remoteBranch;
  const list = (paths: string[]) => blockers.length > 0 ? "" : abridge(paths, 5).join(", ");
  const changed = new Set(plan.changes);
  const facts: [string, string | null | undefined][] = [
    ["Folder", plan.retired ? "retired already" : path],
    ["Branch", `${branch ?? "(detached)"}${head ? ` at ${shortOid(head)}` : ""}`],
    ["", localBranch && describeReview(localBranch)],
    [
      "Remote",
      remoteBranch && `${remoteBranch.branch} on ${remoteBranch.remote}, ${remoteBranch.url}`,
    ],
    ["", remoteBranch && describeReview(remoteBranch)],
    ["Saves", list([...new Set([...plan.changes, ...plan.savedFiles])])],
    ["Sets aside", list(plan.setAside.filter((path) => !changed.has(path)))],
    ["Deletes", list(plan.generated)],
    ...abridge(blockers.length > 0 ? [] : plan.processes.map(describeProcess))
      .map((line, index): [string, string] => [index === 0 ? "Ends" : "", line]),
    ["Runs", plan.teardown],
  ];
  return [
    [{ text: name, style: "bold" }],
    ...facts.flatMap(([label, value]): Span[][] =>
      value ? [[{ text: `  ${label.padEnd(11)}`, style: "dim" }, value]] : []
    ),
    ...blockers.flatMap((blocker): Span[][] => {
      const [message, ...paths] = describeBlocker(blocker);
      return [
        [{ text: "  blocked: ", style: "red" }, message!],
        ...paths.map((path) => [`  ${path}`]),
        [{ text: "    next: ", style: "cyan" }, blocker.hint],
      ];
    }),
  ];
}

function describeReview({ verdict, reason }: BranchReview): string {
  if (verdict === "absent") return reason;
  return `${verdict === "deletable" ? "can be deleted" : "stays"}: ${reason}`;
}

export function describeResult(result: RetirementResult, mode: RemovalMode): Span[][] {
  const { name, removed, editedFiles, localBranch, remoteBranch } = result;
  const done = `${mode === "retire" ? "Retired" : "Discarded"} ${name}`;
  const heading: Span[] = removed
    ? [done, { text: ` (undo: wt restore ${shellQuote(name)})`, style: "dim" }]
    : [`${name} was retired before`];
  const edits = removed && editedFiles.length > 0
    ? [[`  Saved the edited ${abridge(editedFiles, 3).join(", ")}, which a restore brings back`]]
    : [];
  return [
    heading,
    ...edits,
    ...[localBranch, remoteBranch].flatMap((at) => at ? [describeOutcome(at)] : []),
  ];
}

function describeOutcome({ name, outcome, reason }: BranchOutcome): Span[] {
  if (outcome === "deleted") return [`  Deleted the branch ${name}`];
  if (outcome === "absent") return [`  There is no branch ${name}`];
  return [{ text: `  Kept the branch ${name}: `, style: "yellow" }, reason];
}
