import type { Routes } from "../route.ts";

export const agentsRoutes: Routes = {
  rename: {
    summary: "Rename a worktree's branch, or retry its AI name",
    load: () => import("../commands/rename.ts"),
  },
  compare: {
    summary: "Set the worktrees of a race side by side",
    load: () => import("../commands/compare.ts"),
  },
  mcp: {
    summary: "Serve worktree tools to an agent, over stdio",
    load: () => import("../commands/mcp.ts"),
  },
  "claude-hook": {
    summary: "Make and remove the worktrees of claude --worktree",
    load: () => import("../commands/claude_hook.ts"),
  },
  inventory: {
    summary: "Browse the worktrees of every project",
    load: () => import("../commands/inventory.ts"),
    hidden: true,
  },
  "shell-init": {
    summary: "Print the script that changes directory and completes",
    load: () => import("../commands/shell_init.ts"),
  },
  complete: {
    summary: "List what can follow on a command line",
    load: () => import("../commands/complete.ts"),
    hidden: true,
  },
  "agent-pane": {
    summary: "Run an agent in the tmux pane that wt opened for it",
    load: () => import("../commands/agent_pane.ts"),
    hidden: true,
  },
};
