import { refuse } from "../../lib/delivery/codes.ts";
import { command } from "../../lib/delivery/machine.ts";
import { refusal, usageError } from "../../lib/errors.ts";
import { undoPreview } from "../../lib/operations/delivery/preview.ts";
import {
  inspectRecovery,
  type RecoveryAction,
  type RecoveryReport,
} from "../../lib/operations/delivery/recover.ts";
import { locateTask } from "../../lib/operations/delivery/task.ts";
import { abridge } from "../../lib/system/text.ts";
import { defineCommand, flag, yesFlag } from "../command.ts";
import { retainFlag, taskArgument } from "../delivery/flags.ts";
import { printEvidence, printReport, RECOVERY_ACTIONS } from "../delivery/recovery_report.ts";
import { printProvisioned } from "../ui/checkout_result.ts";
import { requireConsent } from "../ui/prompts.ts";

export default defineCommand({
  description: `Without a flag it only looks, and says which ways out are provably safe.
It also deals with a write that was interrupted and could not be rolled back.`,
  examples: [
    ["wt recover", "See what can be done about the preview"],
    ["wt recover --save", "Commit the task, and keep your later edits uncommitted"],
    ["wt recover --evidence", "Print the facts for an agent to read"],
  ],
  args: [taskArgument],
  flags: {
    undo: flag.switch(RECOVERY_ACTIONS["undo"]),
    save: flag.switch(RECOVERY_ACTIONS["save"]),
    handOff: flag.switch(RECOVERY_ACTIONS["hand-off"]),
    evidence: flag.switch("Print the commits, files and saved copies concerned"),
    message: flag.text("text", "With --save, the commit's message", { short: "m" }),
    retain: retainFlag,
    yes: yesFlag,
  },
  async run(invocation) {
    const { flags, args, ui } = invocation;
    const { undo, save, handOff, evidence, message, retain, yes } = flags;
    if ([undo, save, handOff, evidence].filter(Boolean).length > 1) {
      throw usageError("Give one of --undo, --save, --hand-off and --evidence", {
        hint: "`wt recover` says which are safe.",
      });
    }
    if (!save && (message ?? retain) !== undefined) {
      throw usageError("--message and --retain go with --save", { hint: "Add --save." });
    }
    const ws = await invocation.open();
    const worktree = await locateTask(ws, args[0]);
    const report = await inspectRecovery(ws, worktree);
    const action = undo ? "undo" : save ? "save" : handOff ? "hand-off" : undefined;
    if (!action) {
      return ui.result(report, () => (evidence ? printEvidence : printReport)(ui, report));
    }

    requireOffered(report, action);
    if (action === "save") {
      const { finishWithConsent } = await import("../delivery/finishing.ts");
      const options = { message, retain, keepLaterEdits: true };
      return await finishWithConsent(invocation, ws, worktree, options);
    }
    await requireConsent(ui, { yes, question: `${RECOVERY_ACTIONS[action]}?` });
    if (action === "undo") {
      const undone = await undoPreview(ws, worktree);
      return ui.result(undone, () => ui.print(`Took the preview of ${undone.name} out`));
    }
    const result = await (await import("../../lib/operations/delivery/hand_off.ts"))
      .handOff(ws, worktree);
    const conflicts = abridge(result.conflicts).join(", ");
    if (conflicts) ui.tell(`Resolve the conflicts in the new worktree: ${conflicts}`);
    ui.tell("The primary was not changed: what is left of the preview is now yours.");
    ui.tell(`Its files from before the preview are kept in ${result.evidence}`);
    printProvisioned(invocation, ws, result);
  },
});

function requireOffered(report: RecoveryReport, action: RecoveryAction): void {
  if (report.actions.includes(action)) return;
  const blocker = report.blocked[action];
  if (blocker) throw refuse(blocker);
  throw refusal("no_preview", `${report.name} has nothing to recover`, {
    hint: `See where it stands with ${command("status", report)}.`,
  });
}
