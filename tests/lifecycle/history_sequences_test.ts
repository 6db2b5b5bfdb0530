import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { events, refFormatTest } from "../support/history.ts";
import { WT_BIN } from "../support/sandbox.ts";

const name = fc.constantFrom("a", "b", "c", "d/e");
const verb = fc.constantFrom("create", "create", "move", "move", "rename", "delete", "gc", "wt");
const runs = Deno.env.get("WT_TEST_LONG") ? 30 : 3;
const LOOK = '"$WT" log';

/** The script for some actions, and each branch's events. Impossible actions are left out. */
function plan(actions) {
  const [alive, script, expected] = [new Set(), [], []];
  for (const [step, [verb, branch, other]] of actions.entries()) {
    const commit = `$(git commit-tree -p HEAD -m ${step} HEAD^{tree})`;
    if (verb === "gc") script.push("git pack-refs --all");
    else if (verb === "wt") script.push(LOOK);
    else if (verb === "create" ? !alive.has(branch) : verb === "move" && alive.has(branch)) {
      script.push(`git branch -f ${branch} ${commit}`);
      expected.push(`branch-${verb}d ${branch}`);
      alive.add(branch);
    } else if (verb === "delete" && alive.delete(branch)) {
      script.push(`git branch -qD ${branch}`);
      expected.push(`branch-deleted ${branch}`);
    } else if (verb === "rename" && !alive.has(other) && alive.delete(branch)) {
      // Deleting a branch deletes the only proof of its rename, so wt has to see it first.
      script.push(`git branch -m ${branch} ${other}`);
      if (actions.slice(step).some(([verb]) => verb === "delete")) script.push(LOOK);
      expected.push(`branch-renamed ${other}`);
      alive.add(other);
    }
  }
  return { script: script.join("\n"), expected };
}

refFormatTest("any sequence of branch commands gives one event each", async (box) => {
  let round = 0;
  const actions = fc.array(fc.tuple(verb, name, name), { minLength: 25, maxLength: 30 });
  const property = fc.asyncProperty(actions, async (actions) => {
    const app = await box.repo({}, `app${round++}`);
    await app.wt("hooks", "install");
    const { script, expected } = plan(actions);
    await app.sh(script, { env: { WT: WT_BIN } });
    const log = (await events(app)).map(({ kind, branch }) => `${kind} ${branch}`);
    assert.deepEqual(log.toSorted(), expected.toSorted(), `${script}\n\n${log.join("\n")}`);
  });
  await fc.assert(property, { seed: 4, numRuns: runs, endOnFailure: true });
});
