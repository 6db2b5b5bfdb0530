import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { createContext } from "../../../lib/context.ts";
import { divergenceFrom } from "../../../lib/git/divergence.ts";
import { Git } from "../../../lib/git/git.ts";
import { sandboxTest } from "../../support/sandbox.ts";

sandboxTest("ahead and behind are git's own, across merges and unrelated roots", async (box) => {
  const repo = await box.repo();
  const git = new Git(createContext({ cwd: repo.path, env: box.env, self: ["wt"] }), repo.path);
  const picks = fc.noBias(fc.array(fc.nat(1000), { maxLength: 2 }));
  const commits = [];
  for (const [n, pick] of (await fc.sample(picks, { seed: 3, numRuns: 24 })).entries()) {
    const parents = new Set(pick.flatMap((at) => commits[at % n] ?? []));
    const flags = [...parents].flatMap((parent) => ["-p", parent]);
    commits.push(await repo.git("commit-tree", ...flags, "-m", `${n}`, "HEAD^{tree}"));
  }
  for (const base of commits.slice(-6)) {
    const divergenceOf = divergenceFrom(git, base, [...commits, "1".repeat(40)]);
    for (const tip of commits) {
      const { ahead, behind } = await divergenceOf(tip);
      const counts = await repo.git("rev-list", "--left-right", "--count", `${tip}...${base}`);
      assert.equal(`${ahead}\t${behind}`, counts);
    }
    await assert.rejects(divergenceOf("1".repeat(40)), { code: "git_failed" });
  }
});
