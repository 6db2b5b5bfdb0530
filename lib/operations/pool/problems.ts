import { dirname } from "node:path";
import { withLock } from "../../journal/locks.ts";
import { exists } from "../../system/files.ts";
import type { Workspace } from "../../workspace.ts";
import { isIntact, listSpares, strayStagingPaths } from "../../worktrees/spares.ts";
import type { Problem } from "../area.ts";
import { dropSpare, rescueStrays } from "./drop.ts";
import { refillPool } from "./fill.ts";

export async function findPoolProblems(ws: Workspace): Promise<Problem[]> {
  const strays = await withLock(ws, "repository", strayStagingPaths);
  const problems: Problem[] = strays.map((subject) => ({
    code: "stray_spare",
    subject,
    message: "A hidden checkout is neither a spare nor being made.",
    mend: rescueStrays,
  }));
  for (const spare of listSpares(ws)) {
    // One that a task took meanwhile has lost its seal.
    if (await isIntact(ws, spare) || !exists(spare.seal)) continue;
    const pool = { project: spare.project, baseDir: dirname(spare.path) };
    problems.push({
      code: "broken_spare",
      subject: spare.path,
      message: "A spare is missing, or no longer what a new checkout would be.",
      mend: (ws) => exists(pool.baseDir) ? refillPool(ws, pool) : dropSpare(ws, spare),
    });
  }
  return problems;
}
