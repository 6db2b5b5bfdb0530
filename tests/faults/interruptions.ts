import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { signalAtGitCall } from "../support/git_wrapper.ts";
import { LONG, sandboxTest, WT_BIN } from "../support/sandbox.ts";
import { fingerprint, LIST_STATE, rehearse } from "./scenarios.ts";

/** Kills and interrupts a scenario's command at its git calls, and at random moments. */
export function testInterruptions(name) {
  sandboxTest(`${name} loses nothing to kill -9 or Ctrl-C`, async (box) => {
    const { repo, command, attempt } = await rehearse(box, name);
    let duration;
    await attempt("undisturbed", async () => {
      const start = performance.now();
      const result = await repo.wt(...command);
      duration = performance.now() - start;
      return result;
    });
    const moments = fc.noBias(fc.integer({ min: 30, max: 100 }));
    const sampled = await fc.sample(moments, { seed: name.length, numRuns: LONG ? 60 : 3 });
    for (const [round, percent] of sampled.entries()) {
      const signal = round % 3 === 2 ? "SIGINT" : "SIGKILL";
      await attempt(`${signal} at ${percent}% of its time`, async () => {
        const running = repo.start([WT_BIN, ...command]);
        const timer = setTimeout(() => running.kill(signal), duration * percent / 100);
        const result = await running.done;
        clearTimeout(timer);
        return result;
      });
    }

    const at = await signalAtGitCall(box);
    const { calls, boundaries } = await findBoundaries(box, (look) => {
      const env = { ...at("before", 0), LOOK: look };
      return attempt("watched", () => repo.wt(...command, { env })).then(() => env.CALLS);
    });
    const sweep = async (moment, signal, numbers) => {
      const codes = [];
      for (const call of numbers) {
        const run = () => repo.wt(...command, { env: at(moment, call, signal), code: "any" });
        codes.push((await attempt(`${signal} ${moment} git call ${call}`, run)).code);
      }
      assert.ok(codes.some((code) => code !== 0), `${signal} never hit`);
    };
    await sweep("before", "KILL", LONG ? calls : boundaries);
    await sweep("before", "INT", LONG ? calls : boundaries.filter((_, index) => index % 5 === 0));
    if (LONG) await sweep("after", "KILL", calls);
  }, { pool: name.includes("spare") });
}

/** The numbers of a command's git calls, and of those before which it had changed something. */
async function findBoundaries(box, watch) {
  const notes = box.at(await watch(LIST_STATE));
  // The first three calls only find the repository.
  const calls = notes.list().map(Number).sort((a, b) => a - b).slice(3);
  const states = calls.map((call) => fingerprint(notes.read(`${call}`)));
  return { calls, boundaries: calls.filter((_, index) => states[index] !== states[index - 1]) };
}
