import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { signalAtGitCall } from "../support/git_wrapper.ts";
import { LONG, sandboxTest, WT_BIN } from "../support/sandbox.ts";
import { rehearse } from "./scenarios.ts";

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
    const sweep = async (moment, signal, stride) => {
      // The first three calls only find the repository.
      for (let call = 4, hits = 0;; call += stride, hits++) {
        const env = at(moment, call, signal);
        const run = () => repo.wt(...command, { env, code: "any" });
        const { code } = await attempt(`${signal} ${moment} git call ${call}`, run);
        if (!box.has(`${env.CALLS}/${call}`)) return assert.ok(hits > 0 && code === 0);
      }
    };
    await sweep("before", "KILL", 1);
    await sweep("before", "INT", LONG ? 1 : 7);
    if (LONG) await sweep("after", "KILL", 1);
  }, { pool: name.includes("spare") });
}
