import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { LONG, Sandbox, sandboxTest } from "../support/sandbox.ts";
import { Model } from "./model.ts";

async function commit(model, task) {
  const file = model.write(task);
  await (task?.folder ?? model.repo).sh(`git add ${file}; git commit -qm work ${file}`);
}

/** Steps on one of the live tasks. */
const IN_A_TASK = {
  untracked: (model, task) => model.write(task),
  ignored: (model, task) => model.write(task, "notes.log"),
  secret: (model, task) => model.write(task, ".env"),
  staged: (model, task) => task.folder.git("add", model.write(task)),
  commit,
  async "commit, then reset it away"(model, task) {
    await commit(model, task);
    await task.folder.git("reset", "-q", "--keep", "HEAD~");
  },
  "rename the branch": (model, task) =>
    task.folder.git("branch", "-m", `b-${model.authors.size}-${task.name}`),
  retire: (model, task) => model.attempt(task, "retire", task.name, "--yes"),
  "retire with its branch": (model, task) =>
    model.attempt(task, "retire", task.name, "--yes", "--set-aside", "--delete-branch"),
  discard: (model, task) => model.attempt(task, "discard", task.name, "--yes"),
  release: (model, task) => model.attempt(task, "release", task.name),
  checkpoint: (model, task) => model.attempt(task, "checkpoint", task.name),
  preview: (model, task) => model.attempt(task, "preview", task.name),
  undo: (model, task) => model.attempt(task, "preview", task.name, "--undo"),
  finish: (model, task) => model.attempt(task, "finish", task.name, "--yes", "-m", task.name),
};

const ANYWHERE = {
  async new(model) {
    const { name, path } = await model.repo.wtJson("new", "task");
    model.tasks.push({ name, folder: model.box.at(path) });
  },
  async restore(model, choose) {
    if (model.removed().length > 0) await model.restore(choose(model.removed()));
  },
  "delete idle branches": (model) =>
    model.repo.sh(
      `git for-each-ref --format='%(if)%(worktreepath)%(then)%(else)%(refname:short)%(end)' \\
      refs/heads | while read -r branch; do [ -z "$branch" ] || git branch -qD "$branch"; done`,
    ),
  async gc(model) {
    // Git itself warns that pruning at once is unsafe beside a running writer.
    await model.repo.settle();
    await model.repo.git("gc", "-q", "--prune=now");
  },
  "the user edits": (model) => model.write(null),
  "the user commits": (model) => commit(model, null),
  doctor: (model) => model.repo.wt("doctor"),
};

const NAMES = [
  ...Object.keys(IN_A_TASK),
  ...Object.keys(ANYWHERE),
  "new",
  "new",
  "restore",
  "restore",
];

async function play(steps) {
  await using box = new Sandbox({ pool: true });
  const model = await Model.start(box);
  for (const [name, pick] of [["new"], ...steps]) {
    const choose = (items) => items[pick % items.length];
    if (ANYWHERE[name]) await ANYWHERE[name](model, choose);
    else if (model.live().length > 0) await IN_A_TASK[name](model, choose(model.live()));
    await model.check();
  }
  await ANYWHERE.gc(model);
  for (const task of model.removed()) await model.restore(task);
  await model.check();
  await model.checkRecords();
  await model.repo.settle();
  await model.repo.wt("verify");
}

Deno.test("no sequence of wt, git and edits loses work or shares it between tasks", async () => {
  const step = fc.noBias(fc.tuple(fc.constantFrom(...NAMES), fc.nat(100)));
  const length = LONG ? 80 : 35;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: length, maxLength: length }), play),
    {
      seed: Number(Deno.env.get("WT_TEST_SEED") ?? 1),
      numRuns: LONG ? 20 : 2,
      endOnFailure: true,
    },
  );
});

sandboxTest("32 processes at once each get their task through its life", async (box) => {
  const { repo } = await Model.start(box);
  await Promise.all(Array.from({ length: 32 }, async (_, n) => {
    const { name, path } = await repo.wtJson("new", "task");
    const task = box.at(path).write({ [`${n}.txt`]: `${n}`, ".env": `${n}` });
    if (n % 4 === 0) return await repo.wt("finish", name, "--yes", "-m", `task ${n}`);
    await repo.wt("discard", name, "--yes");
    if (n % 4 !== 1) return;
    await repo.wt("restore", name);
    assert.deepEqual([task.read(`${n}.txt`), task.read(".env")], [`${n}`, `${n}`]);
  }));
  await repo.settle();
  await repo.wt("verify");
  assert.equal((await repo.wtJson("list")).length, 9);
  assert.equal((await repo.git("ls-files", "[0-9]*.txt")).split("\n").length, 8);
  assert.equal(await repo.git("status", "--short"), "");
}, { pool: true });
