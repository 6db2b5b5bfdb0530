import { inform } from "../context.ts";
import { failure } from "../errors.ts";
import { withLock } from "../journal/locks.ts";
import { catchUpWithMarks, updateWorktree } from "../store/ownership.ts";
import { reservedPorts, type Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";

// Above the ports that tools default to, and below those that the system hands out by itself.
const FIRST_PORT = 20_000;
const PORT_COUNT = 10_000;

/** Gives each name that has none a port that is free now and held by no live worktree. */
export async function assignPorts(
  ws: Workspace,
  worktree: Worktree,
  names: readonly string[],
): Promise<Worktree> {
  const missing = names.filter((name) => !Object.hasOwn(worktree.ports, name));
  if (missing.length === 0) return worktree;
  const updated = await withLock(ws, "repository", (ws) => {
    catchUpWithMarks(ws);
    return ws.store.transaction(() => {
      const free = freePorts(reservedPorts(ws.store));
      const assigned = Object.fromEntries(missing.map((name) => [name, free.next().value]));
      return updateWorktree(ws, worktree, { ports: { ...worktree.ports, ...assigned } });
    });
  });
  const listed = missing.map((name) => `${name}=${updated.ports[name]}`).join(" ");
  inform(ws.context, `Ports: ${listed} (set in setup, \`wt exec\` and agents)`);
  return updated;
}

function* freePorts(reserved: Set<number>): Generator<number, never> {
  // A random start keeps a retired worktree's port, and its cookies, from going to the next task.
  const start = Math.floor(Math.random() * PORT_COUNT);
  for (let offset = 0; offset < PORT_COUNT; offset++) {
    const port = FIRST_PORT + (start + offset) % PORT_COUNT;
    if (!reserved.has(port) && !isListening(port)) yield port;
  }
  throw failure("no_free_port", `No port is free from ${FIRST_PORT} up`, {
    hint: "Retire worktrees that you no longer need, then run `wt setup`.",
  });
}

export function isListening(port: number): boolean {
  return ["127.0.0.1", "::1"].some((hostname) => {
    try {
      Deno.listen({ hostname, port }).close();
      return false;
    } catch (error) {
      // Any other fault means that this machine lacks the address.
      return error instanceof Deno.errors.AddrInUse;
    }
  });
}
