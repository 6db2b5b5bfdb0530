import { failure } from "../errors.ts";
import type { Chore } from "../journal/chores.ts";
import type { Resumer } from "../journal/intents.ts";
import type { Area } from "./area.ts";
import { agentsArea } from "./areas/agents.ts";
import { deliveryArea } from "./areas/delivery.ts";
import { historyArea } from "./areas/history.ts";
import { poolArea } from "./areas/pool.ts";
import { retirementArea } from "./areas/retirement.ts";
import { worktreesArea } from "./areas/worktrees.ts";

export const AREAS: readonly Area[] = [
  worktreesArea,
  historyArea,
  retirementArea,
  deliveryArea,
  agentsArea,
  poolArea,
];

export function findResumer(kind: string): Promise<Resumer> {
  return load(kind, AREAS.map(({ resumers }) => resumers));
}

export function findChore(kind: string): Promise<Chore> {
  return load(kind, AREAS.map(({ chores }) => chores));
}

function load<T>(kind: string, tables: (Record<string, () => Promise<T>> | undefined)[]) {
  const loader = tables.find((table) => table?.[kind])?.[kind];
  if (loader) return loader();
  throw failure("unknown_operation", `This wt does not know the operation "${kind}"`, {
    hint: "A newer wt started it. Upgrade wt.",
  });
}
