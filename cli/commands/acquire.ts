import { usageError } from "../../lib/errors.ts";
import { acquireWorktree } from "../../lib/operations/acquire.ts";
import { defineCommand, flag } from "../command.ts";
import { worktreeJson } from "../ui/checkout_result.ts";

export default defineCommand({
  description: `Fetches origin, takes a spare or makes a checkout at the latest default branch,
installs, runs setup, and prints the path. It never prompts, and prints no path
unless the worktree is ready. Give it back with \`wt release\`.`,
  examples: [
    ["dir=$(wt acquire)", "Get a worktree on a branch with a made-up name"],
    ["wt acquire -b fix/login -r ~/code/app", "Name the branch and the repository"],
  ],
  args: [
    {
      name: "branch",
      brief: "A new branch, or one that is checked out nowhere",
      complete: "branch",
    },
    { name: "repo", brief: "The repository's folder (default: the current one)" },
  ],
  flags: {
    branch: flag.text("name", "The branch, as a flag", { short: "b", complete: "branch" }),
    repo: flag.text("dir", "The repository, as a flag", { short: "r" }),
    noFetch: flag.switch("Do not fetch origin first"),
  },
  async run({ flags, args, ui, open }) {
    const [branch, repo] = (["branch", "repo"] as const).map((name, index) => {
      if (flags[name] === undefined || args[index] === undefined) return flags[name] ?? args[index];
      throw usageError(`The ${name} is given both as an argument and with --${name}`, {
        hint: "Give it once. The first argument is always the branch.",
      });
    });
    const ws = await open({ folder: repo });
    const { worktree, ...result } = await acquireWorktree(ws, { branch, fetch: !flags.noFetch });
    ui.result({ ...worktreeJson(ws, worktree), ...result }, () => ui.printPath(result.path));
  },
});
