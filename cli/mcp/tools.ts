import * as z from "../../deps/zod.ts";
import { described, text } from "../../lib/config/schema_parts.ts";
import { startTask } from "../../lib/operations/agents/start_task.ts";
import { beginNextIteration } from "../../lib/operations/delivery/next.ts";
import { continueWork, markReady } from "../../lib/operations/delivery/ready.ts";
import { locateDelivered } from "../../lib/operations/delivery/task.ts";
import { listWorktrees } from "../../lib/operations/list.ts";
import { locateWorktree } from "../../lib/store/locate.ts";
import type { Workspace } from "../../lib/workspace.ts";
import { worktreeJson } from "../ui/checkout_result.ts";

export interface Tool {
  description: string;
  input: z.ZodMiniType;
  readOnly?: boolean;
  run(ws: Workspace, input: never): Promise<object>;
}

function tool<Shape extends z.core.$ZodShape>(
  { input, ...rest }: Pick<Tool, "description" | "readOnly"> & {
    input: Shape;
    run(ws: Workspace, input: z.infer<z.ZodMiniObject<Shape, z.core.$strict>>): Promise<object>;
  },
): Tool {
  return { ...rest, input: z.strictObject(input) };
}

const required = (description: string) => text.check(z.describe(description));

const name = described(
  "The worktree's name, branch or path. Default: the one that this server was started in.",
  text,
);

export const INSTRUCTIONS = `Each task gets a git worktree of its own. Work only under the path \
that worktree_create returns, and call worktree_ready_for_review when you are done. The person then \
previews, finishes or discards the work; no tool here does that, or trusts a repository's commands.`;

export const TOOLS: Record<string, Tool> = {
  worktree_create: tool({
    description: "Make a worktree on a new branch, with local files and dependencies, and return " +
      "its path. A state of needs-setup means that the person has yet to trust the setup command.",
    input: {
      task: required("What the worktree is for. It names the branch."),
      title: described("A short title.", text),
      branch: described("An exact name for the new branch.", text),
      base: described("The revision to start from. Default: the project's base.", text),
    },
    async run(ws, input) {
      const { worktree, ...result } = await startTask(ws, input);
      return { ...worktreeJson(ws, worktree), ...result };
    },
  }),
  worktree_list: tool({
    description: "List this repository's checkouts, with their branches, states and changes.",
    readOnly: true,
    input: { all: described("Include spares, and retired and finished worktrees.", z.boolean()) },
    run: async (ws, input) => ({ worktrees: await listWorktrees(ws, input) }),
  }),
  worktree_ready_for_review: tool({
    description: "Hand a worktree's exact content in for review, uncommitted work included. It " +
      "writes nothing to the primary checkout. Any later edit makes the review stale.",
    input: {
      name,
      summary: required("What was done, for the person who reviews it."),
      message: required("The message for the commit that delivers it."),
      tested: described("The commands that you ran to check it. They are not run.", z.array(text)),
      validation: described("How those checks ended.", z.enum(["passed", "failed", "skipped"])),
    },
    run: async (ws, { name, ...review }) => markReady(ws, await locateWorktree(ws, name), review),
  }),
  worktree_resume_revision: tool({
    description: "Withdraw a worktree's review before you edit it further. If the person is " +
      "previewing it, that preview is taken out of the primary checkout; their own work stays.",
    input: { name },
    run: async (ws, { name }) => continueWork(ws, await locateWorktree(ws, name)),
  }),
  worktree_begin_next_iteration: tool({
    description: "After the person has finished a task, start more work on it at the same path, " +
      "from the primary checkout's latest commit.",
    input: { name },
    async run(ws, { name }) {
      const target = await locateDelivered(ws, name);
      const { worktree, ...result } = await beginNextIteration(ws, target);
      return { ...worktreeJson(ws, worktree), ...result };
    },
  }),
};
