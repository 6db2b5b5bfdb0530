import { failure } from "../../lib/errors.ts";
import { readyForAgent, undeliveredTask } from "../../lib/operations/agents/runs.ts";
import type { Opened } from "../../lib/operations/open.ts";
import { checkoutEnvironment } from "../../lib/store/environment.ts";
import type { Workspace } from "../../lib/workspace.ts";
import type { Invocation } from "../command.ts";
import { runInForeground } from "../ui/foreground.ts";
import { besideJson, planForeground, resolveAgent, runAgent } from "./foreground_agent.ts";
import { readPromptFile } from "./prompt_file.ts";

export interface ToolChoice {
  agent?: string;
  prompt?: string;
  promptFile?: string;
  editor?: boolean;
  setup: boolean;
}

export interface Tools {
  /** Makes the checkout ready, and gives the function that runs them and returns the exit code. */
  prepare(opened: Opened): Promise<() => Promise<number>>;
}

/** Checks the editor and the agent for `wt open`, before a checkout is made or restored. */
export async function chooseTools(
  invocation: Invocation,
  ws: Workspace,
  choice: ToolChoice,
): Promise<Tools> {
  const editor = choice.editor ? usersEditor(ws) : undefined;
  const agent = choice.agent === undefined
    ? undefined
    : await resolveAgent(ws.context, choice.agent);
  const prompt = choice.promptFile === undefined
    ? choice.prompt
    : await readPromptFile(invocation, choice.promptFile);
  if (agent && prompt) planForeground(invocation, agent, prompt);
  return {
    async prepare(opened) {
      const { located } = opened;
      const launch = agent &&
        planForeground(invocation, agent, prompt ?? undeliveredTask(ws, located));
      if (launch) await readyForAgent(ws, located, choice);
      return async () => {
        const code = editor ? await runEditor(invocation, ws, editor, opened) : 0;
        return launch && code === 0 ? await runAgent(invocation, ws, located, launch) : code;
      };
    },
  };
}

function usersEditor({ context: { env }, repository }: Workspace): string {
  const editor = env.VISUAL || env.EDITOR || repository.config.get("core.editor");
  if (editor) return editor;
  throw failure("no_editor", "No editor is set", {
    hint: "Set VISUAL or EDITOR, as in `export VISUAL=code`.",
  });
}

function runEditor({ ui }: Invocation, ws: Workspace, editor: string, { located, path }: Opened) {
  // The setting is a shell command, as it is for git. The path is an argument to it.
  const command = besideJson(ui, ["/bin/sh", "-c", `${editor} "$@"`, editor, path]);
  const env = checkoutEnvironment(ws, located.worktree ?? located);
  return runInForeground(ui, ws.context, command, { cwd: path, env });
}
