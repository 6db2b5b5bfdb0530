import { isAbsolute } from "node:path";
import { failure, type WtError } from "../../lib/errors.ts";
import { releaseForClaude, worktreeForClaude } from "../../lib/operations/agents/claude_hook.ts";
import { openWorkspace } from "../../lib/operations/open_workspace.ts";
import { exists } from "../../lib/system/files.ts";
import { defineCommand } from "../command.ts";
import { readInput } from "../ui/input.ts";

const INPUT_LIMIT = 1 << 16;

export default defineCommand({
  description: `Reads one WorktreeCreate or WorktreeRemove event as JSON on stdin. Set it as
the command of both hooks in Claude Code's settings. A removal saves all the
work, as wt release does, and wt restore brings it back.`,
  examples: [[
    `echo '{"hook_event_name":"WorktreeCreate","name":"fix"}' | wt claude-hook`,
    "What claude --worktree fix asks",
  ]],
  async run({ context, ui }) {
    if (Deno.stdin.isTerminal()) throw invalidInput("It comes on stdin, which is a terminal.");
    const event = parseEvent(await readInput(ui, "-", INPUT_LIMIT, "The hook's input"));
    if (event.hook_event_name === "WorktreeCreate") {
      const { name = "", cwd = context.cwd } = event;
      if (typeof name !== "string") throw invalidInput('"name" must be a string.');
      using ws = await openWorkspace({ ...context, cwd: absolutePath("cwd", cwd) });
      const path = await worktreeForClaude(ws, name);
      return ui.result({ path }, () => ui.printPath(path));
    }
    if (event.hook_event_name !== "WorktreeRemove") {
      throw invalidInput('"hook_event_name" must be WorktreeCreate or WorktreeRemove.');
    }
    const path = absolutePath("worktree_path", event.worktree_path);
    if (!exists(path)) return ui.result({ path, removed: false }, () => {});
    using ws = await openWorkspace({ ...context, cwd: path });
    const released = await releaseForClaude(ws, path);
    ui.result(released, () => ui.tell(`Put ${released.name} away. \`wt restore\` brings it back.`));
  },
});

function parseEvent(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    throw invalidInput("It is not JSON.");
  }
}

function absolutePath(key: string, value: unknown): string {
  if (typeof value === "string" && isAbsolute(value) && !value.includes("\0")) return value;
  throw invalidInput(`"${key}" must be an absolute path.`);
}

function invalidInput(fault: string): WtError {
  return failure("invalid_hook_input", "This is not an event of Claude Code's worktree hooks", {
    evidence: [fault],
    hint: "See `wt claude-hook --help`.",
  });
}
