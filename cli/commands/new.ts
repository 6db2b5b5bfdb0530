import { loadUserSettings } from "../../lib/config/settings.ts";
import { usageError } from "../../lib/errors.ts";
import { createWorktree } from "../../lib/operations/create.ts";
import { RACE_LIMIT } from "../agents/race_limit.ts";
import { defineCommand, flag, type FlagValues } from "../command.ts";
import { printProvisioned } from "../ui/checkout_result.ts";

const FLAGS = {
  branch: flag.text("name", "Give the branch exactly this name", { short: "b" }),
  base: flag.text("revision", "Start from this revision", { complete: "branch" }),
  fetch: flag.tristate("Fetch the base first"),
  noSetup: flag.switch("Skip install and setup"),
  title: flag.text("text", "A title to show in place of the task"),
  promptFile: flag.text("file", "Read the task from a file, or from stdin with -"),
  agent: flag.text("names", "Start this agent on the task; several, with commas, race", {
    short: "a",
    complete: "agent",
  }),
  noAgent: flag.switch("Do not start the agent from your settings"),
  count: flag.integer("number", `Race in this many worktrees per agent (${RACE_LIMIT} in all)`, {
    max: RACE_LIMIT,
  }),
  headless: flag.switch("Run the agents one-shot with logs, and wait for them"),
  pr: flag.integer("number", "Check out a GitHub or GitLab request"),
  in: flag.text("name", "Add a conversation to this checkout instead", { complete: "worktree" }),
  here: flag.switch("Add a conversation to the current checkout instead"),
};

type Flags = FlagValues<typeof FLAGS>;

const OF_A_NEW_CHECKOUT = ["branch", "base", "fetch", "pr", "count", "headless"] as const;

/** Each flag, and those that make no sense beside it. */
const CONFLICTS: Partial<Record<keyof Flags, readonly (keyof Flags)[]>> = {
  here: ["in", ...OF_A_NEW_CHECKOUT],
  in: OF_A_NEW_CHECKOUT,
  pr: ["count", "headless"],
  noAgent: ["agent", "headless"],
};

export default defineCommand({
  description: `Names a branch after the task, checks it out, copies the files that
.worktreeinclude selects, installs dependencies, runs setup, and prints the
path. An agent then starts there with the task as its first prompt, and wt
exits with its exit code.`,
  examples: [
    ['wt new "add history search"', "Start a task from the default branch"],
    ['wt new "add history search" --agent claude', "Hand it to an agent"],
    ["wt new --prompt-file task.md --agent claude,codex", "Race two agents in tmux windows"],
    ["wt new --branch fix/login --base release", "Choose the name and the start"],
    ["wt new --pr 128", "Look at someone's request without running its code"],
  ],
  args: [{ name: "task", brief: "What the worktree is for", repeated: true }],
  flags: FLAGS,
  async run(invocation) {
    const { flags, args, ui } = invocation;
    const { branch, base, fetch, title, pr, count, headless, promptFile } = flags;
    rejectConflicts(flags, args);
    const task = promptFile === undefined
      ? args.join(" ")
      : await (await import("../agents/prompt_file.ts")).readPromptFile(invocation, promptFile);
    const ws = await invocation.open();
    const options = { task, branch, base, fetch, title, setup: !flags.noSetup };
    if (flags.here || flags.in !== undefined) {
      const { newConversation } = await import("../agents/new_conversation.ts");
      return await newConversation(invocation, ws, flags.in, { ...options, agent: flags.agent });
    }
    if (pr !== undefined) {
      if (flags.agent !== undefined) {
        throw (await import("../../lib/operations/agents/runs.ts")).foreignRefusal();
      }
      const { createFromRequest } = await import("../../lib/operations/create_from_request.ts");
      return printProvisioned(invocation, ws, await createFromRequest(ws, pr, options));
    }
    const user = await loadUserSettings(ws.context);
    // A script that wants a path must not get an agent that it did not ask for.
    const wantsUsual = !flags.noAgent && (headless || (ui.interactive && ui.screen && !ui.json));
    const agents = flags.agent ?? (wantsUsual ? user.agent : undefined);
    if (agents === undefined && !count && !headless && !user.naming) {
      return printProvisioned(invocation, ws, await createWorktree(ws, options));
    }
    const { newWithAgents } = await import("../agents/new_with_agents.ts");
    return await newWithAgents(invocation, ws, { agents, count, headless }, options);
  },
});

function rejectConflicts(flags: Flags, task: string[]): void {
  const isGiven = (name: keyof Flags) =>
    flags[name] !== undefined && (flags[name] !== false || name === "fetch");
  const typed = (name: string) => `--${name.replace(/[A-Z]/, "-$&").toLowerCase()}`;
  const hint = "Leave one of them out.";
  for (const [name, others] of Object.entries(CONFLICTS)) {
    const other = isGiven(name as keyof Flags) && others.find(isGiven);
    if (other) throw usageError(`${typed(name)} does not go with ${typed(other)}`, { hint });
  }
  if (isGiven("promptFile") && task.length > 0) {
    throw usageError("There is a task both in the arguments and in --prompt-file", { hint });
  }
}
