import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { agentNames, findAgent, namingProvider } from "../../lib/agents/catalogue.ts";
import { planLaunch } from "../../lib/agents/launch.ts";
import { waitForQuiet } from "../../lib/agents/typing.ts";
import { createContext } from "../../lib/context.ts";

const context = createContext({ cwd: "/", env: { HOME: "/home" }, self: ["wt"] });

Deno.test("every built-in agent gets any prompt whole, and never as a flag", async () => {
  const pieces = fc.constantFrom("-", "--", "{prompt}", "$&", "$'", "\n", " ", "=", "a", "é", '"');
  const prompts = fc.string({ unit: pieces }).filter((text) => text.trim() !== "");
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...agentNames({})),
      prompts,
      fc.boolean(),
      (name, prompt, headless) => {
        const { command, typed } = planLaunch(context, findAgent(context, {}, name), prompt, {
          headless,
        });
        const [before, last] = command.slice(-2);
        if (typed !== undefined) assert.deepEqual([command.length, typed], [1, prompt]);
        else if (before === "--" || !prompt.startsWith("-")) assert.equal(last, prompt);
        else assert.equal(/^--[a-z-]+=(.*)$/s.exec(last)[1], prompt);
        return Promise.resolve();
      },
    ),
    { seed: 7, numRuns: 500 },
  );
});

Deno.test("the user's settings change one part of a built-in agent, and keep the rest", () => {
  const user = { agents: { claude: { command: ["claude", "--model", "small"] } } };
  const { command } = planLaunch(context, findAgent(context, user, "claude"), "task");
  assert.deepEqual(command, ["claude", "--model", "small", "--", "task"]);
});

Deno.test("an agent whose tools stay on never names a task", () => {
  const user = { agents: { mine: { one_shot: ["{prompt}"] } } };
  const inUse = ["cursor", "mine", "qwen"].map((name) => findAgent(context, user, name));
  assert.equal(namingProvider(context, user, inUse).command[0], "qwen");
  assert.throws(() => namingProvider(context, { naming: { agent: "cursor" } }, []), /tools/);
});

Deno.test("typing waits for output to come and stop, but not for ever", async () => {
  let looks = 0;
  const screens = ["", "", "", "", "a", "b"];
  const look = () => Promise.resolve(screens[looks++] ?? "b");
  await waitForQuiet(look, "", { quietMs: 150 });
  assert(looks > screens.length);
  await waitForQuiet(() => Promise.resolve(`${looks++}`), "", { patienceMs: 300 });
});
