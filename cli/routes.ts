import type { Routes } from "./route.ts";
import { agentsRoutes } from "./routes/agents.ts";
import { deliveryRoutes } from "./routes/delivery.ts";
import { historyRoutes } from "./routes/history.ts";
import { poolRoutes } from "./routes/pool.ts";
import { retirementRoutes } from "./routes/retirement.ts";
import { worktreesRoutes } from "./routes/worktrees.ts";

export const ROUTES: Routes = {
  ...worktreesRoutes,
  ...retirementRoutes,
  ...historyRoutes,
  ...deliveryRoutes,
  ...agentsRoutes,
  ...poolRoutes,
};

/** The order of the help, by each command's first word. */
const GROUPS = {
  "Start": "new open list status path exec setup rename",
  "Deliver": "ready diff preview checkpoint continue finish next recover compare",
  "Put away": "retire discard restore archive pin unpin adopt storage",
  "Pool": "acquire release pool",
  "Upkeep": "init config trust hooks log verify doctor reset",
  "Integrate": "mcp claude-hook shell-init",
};

/** The visible commands that start with a word: "pool" gives "pool fill" and its kin. */
export function commandsUnder(word: string): string[] {
  return Object.keys(ROUTES).filter((name) => name.split(" ")[0] === word && !ROUTES[name]!.hidden);
}

export function commandGroups(): [title: string, commands: string[]][] {
  return Object.entries(GROUPS)
    .map(([title, words]) => [title, words.split(" ").flatMap(commandsUnder)]);
}
