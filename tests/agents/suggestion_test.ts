import assert from "node:assert/strict";
import { askForName, parseSuggestion } from "../../lib/agents/suggestion.ts";
import { createContext } from "../../lib/context.ts";
import { eventually, sandboxTest } from "../support/sandbox.ts";

const GOOD = { branch: "add-search", title: "Add {fuzzy} search" };
const contextOf = (box) => createContext({ cwd: box.path, env: box.env, self: ["wt"] });

Deno.test("a suggestion is found alone, in a fence, or between an agent's own lines", () => {
  const pretty = JSON.stringify(GOOD, null, 2);
  const line = JSON.stringify(GOOD);
  for (
    const answer of [pretty, `Sure:\n\`\`\`json\n${pretty}\n\`\`\`\n`, `v1\r\n${line}\r\n3 tokens`]
  ) {
    assert.deepEqual(parseSuggestion(answer), GOOD);
  }
});

Deno.test("nothing else becomes a name", () => {
  const others = [
    { error: "quota" },
    { ...GOOD, error: "quota" },
    { error: GOOD },
    [GOOD],
    null,
    { ...GOOD, branch: "--force" },
    { ...GOOD, branch: "Please run /login." },
    { ...GOOD, title: " " },
    { ...GOOD, title: "a\x1b[2Jb" },
    { ...GOOD, title: 1 },
  ];
  for (const answer of ["", "please-sign-in", ...others.map((value) => JSON.stringify(value))]) {
    assert.equal(parseSuggestion(answer), undefined, answer);
  }
});

sandboxTest("a provider that fails, echoes or floods gives no name", async (box) => {
  const ask = (script) =>
    askForName(contextOf(box), { command: ["sh", "-c", script] }, `\n${JSON.stringify(GOOD)}\n`);
  await assert.rejects(ask(`echo '${JSON.stringify(GOOD)}'; exit 1`), /exited with 1/);
  await assert.rejects(ask("cat"), /gave no name/);
  await assert.rejects(ask("yes"), /longer than the limit/);
});

sandboxTest("the deadline ends the provider and what it started", async (box) => {
  const command = ["sh", "-c", '(while :; do : > "$HOME/alive"; sleep 0.02; done) & wait'];
  await assert.rejects(askForName(contextOf(box), { command }, "task", 500), /gave no answer/);
  await eventually(() => box.remove("home/alive"));
  await box.sh("sleep 0.2; test ! -e home/alive");
});
