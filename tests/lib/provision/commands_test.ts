import assert from "node:assert/strict";
import { createContext } from "../../../lib/context.ts";
import { runJob } from "../../../lib/provision/commands.ts";
import { isListening } from "../../../lib/provision/ports.ts";
import { sandboxTest } from "../../support/sandbox.ts";

sandboxTest(
  "the time limit ends a whole process group, even one that ignores TERM",
  async (box) => {
    const context = createContext({ cwd: box.path, env: box.env, self: ["false"] });
    const script = "trap '' TERM; sleep 300 & echo $! > child; wait";
    const options = { stage: "setup", label: "slow", cwd: box.path, log: `${box.path}/log` };
    await assert.rejects(
      runJob(context, ["sh", "-c", script], { ...options, timeoutMs: 1000 }),
      { code: "setup_failed", message: /was ended after 1 second/ },
    );
    assert.doesNotMatch(await box.sh("ps -o stat= -p $(cat child)", { code: "any" }), /^[^Z]/);
  },
);

Deno.test("a port that something listens on is not free", () => {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  assert.equal(isListening(listener.addr.port), true);
  listener.close();
  assert.equal(isListening(listener.addr.port), false);
});
