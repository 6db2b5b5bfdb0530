import assert from "node:assert/strict";
import { signalAtGitCall } from "../support/git_wrapper.ts";
import { LONG, seededRandom } from "../support/random.ts";
import { sandboxTest, WT_BIN } from "../support/sandbox.ts";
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
    const random = seededRandom(name);
    for (let round = 0; round < (LONG ? 60 : 3); round++) {
      const [signal, share] = [round % 3 === 2 ? "SIGINT" : "SIGKILL", 0.3 + 0.7 * random()];
      await attempt(`${signal} at ${share} of its time`, async () => {
        const running = repo.start([WT_BIN, ...command]);
        const timer = setTimeout(() => running.kill(signal), share * duration);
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
