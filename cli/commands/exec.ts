import { toWtError, usageError } from "../../lib/errors.ts";
import { checkoutEnvironment } from "../../lib/store/environment.ts";
import { listLocated, type Located, locatePresent } from "../../lib/store/locate.ts";
import { projectPath } from "../../lib/store/ownership.ts";
import { capture, type CommandLine, type SpawnOptions } from "../../lib/system/process.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { defineCommand, flag, worktreeArgument } from "../command.ts";
import { runInForeground } from "../ui/foreground.ts";

export default defineCommand({
  description: `The command runs in the project's folder, with WT_NAME, WT_BRANCH, WT_PATH,
WT_PRIMARY and the worktree's ports set. wt exits with its exit code; with
--all, with the first one that is not 0. --json collects the output.`,
  examples: [
    ["wt exec add-history-search -- npm test", "Run the tests of one task"],
    ["wt exec --all -- git status --short", "Run a command in each worktree in turn"],
  ],
  args: [worktreeArgument],
  trailing: "command",
  flags: { all: flag.switch("Run it in every worktree of wt's, except foreign ones") },
  async run({ flags, args, trailing: [program, ...words], ui, open }) {
    if (program === undefined || (flags.all && args.length > 0)) {
      throw usageError("wt exec takes a name or --all, then -- and a command", {
        hint: "For example: `wt exec --all -- npm test`.",
      });
    }
    const ws = await open();
    const command: CommandLine = [program, ...words];
    const targets = flags.all ? await everyWorktree(ws) : [await locatePresent(ws, args[0])];
    const results = [];
    for (const target of targets) {
      const options = spawnOptions(ws, target);
      if (flags.all) ui.tell({ text: `== ${target.name}`, style: "bold" });
      const running = ui.json
        ? capture(ws.context, command, options)
          .then(({ code, stdout, stderr }) => ({ code, stdout, stderr }))
        : runInForeground(ui, ws.context, command, options).then((code) => ({ code }));
      const result = await running.catch((error) => {
        // `./script` may exist in some worktrees only.
        if (!flags.all || toWtError(error).code !== "missing_program") throw error;
        ui.tell(toWtError(error).message);
        return { code: 127 };
      });
      results.push({ name: target.name, ...result });
      if (result.code === 130) break;
    }
    const failed = results.filter(({ code }) => code !== 0);
    ui.result(flags.all ? results : results[0], () => {
      if (flags.all && failed.length > 0) {
        ui.tell(`Failed in ${failed.map((f) => f.name).join(", ")}`);
      }
    });
    return failed[0]?.code;
  },
});

async function everyWorktree(ws: Workspace): Promise<Located[]> {
  return (await listLocated(ws)).filter(({ worktree, checkout }) =>
    worktree && !worktree.foreign && checkout && !checkout.prunable
  );
}

function spawnOptions(ws: Workspace, located: Located): SpawnOptions {
  const { worktree } = located;
  return {
    cwd: worktree ? projectPath(worktree) : located.path,
    env: checkoutEnvironment(ws, { ...located, ports: worktree?.ports }),
  };
}
