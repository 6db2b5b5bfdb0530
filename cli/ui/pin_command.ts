import { type Pinned, setPinned } from "../../lib/operations/retirement/pin.ts";
import { type Command, defineCommand } from "../command.ts";

/** `wt pin` and `wt unpin`, which differ only in their words. */
export function pinCommand(
  pinned: boolean,
  help: Pick<Command, "description" | "examples">,
): Command {
  return defineCommand({
    ...help,
    args: [{
      name: "name",
      brief: "A worktree or a conversation's id (default: this worktree)",
      repeated: true,
      complete: "worktree",
    }],
    async run({ args, ui, open }) {
      const ws = await open();
      const results: Pinned[] = [];
      for (const query of args.length > 0 ? args : [undefined]) {
        const result = await setPinned(ws, query, pinned);
        ui.tell(`${pinned ? "Pinned" : "Unpinned"} ${result.name}`);
        results.push(result);
      }
      ui.result(results, () => {});
    },
  });
}
