import assert from "node:assert/strict";
import { blockersOf, cloneWithTask, pathsOf, PROJECT } from "../support/retirement.ts";
import { sandboxTest } from "../support/sandbox.ts";

const MIB = 1 << 20;
const INCLUDE_LOCAL = { ".worktreeinclude": ".env*\nlocal/\n" };
const many = (count, content) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`local/${n}`, `${content}${n}`]));

sandboxTest(
  "a large included folder blocks only where it differs from the primary's",
  async (box) => {
    const local = { ".env": "small", "local/model": "m".repeat(2 * MIB), ...many(70, "x") };
    const { app, task } = await cloneWithTask(box, INCLUDE_LOCAL, local);
    assert.deepEqual((await app.wtJson("retire", "task", "--yes")).results[0].savedFiles, [".env"]);
    await app.settle();
    assert.deepEqual(box.list("app.worktrees"), []);
    await app.wt("restore", "task");
    assert.equal(task.list("local").length, 71);

    const edited = `${"m".repeat(2 * MIB - 1)}!`;
    task.write({ "local/model": edited });
    assert.deepEqual(pathsOf(await blockersOf(app, task), "over_limit"), ["local/model"]);
    task.write(many(70, "edited"));
    assert.equal(pathsOf(await blockersOf(app, task), "over_limit").length, 1 + 70 - 64);
    await app.wt("retire", "task", "--yes", "--set-aside");
    assert.ok((await app.wtJson("storage")).projects[0].setAsideBytes > 0);
    await app.wt("restore", "task");
    assert.ok(task.read("local/model") === edited);
    for (const [path, content] of Object.entries(many(70, "edited"))) {
      assert.equal(task.read(path), content);
    }
  },
);

sandboxTest("one retirement saves at most 4 MiB", async (box) => {
  const { app, task } = await cloneWithTask(box, INCLUDE_LOCAL, {});
  task.write(many(5, "x".repeat(MIB - 1)));
  assert.equal(pathsOf(await blockersOf(app, task), "over_limit").length, 1);
  task.remove("local/0");
  await app.wt("retire", "task", "--yes");
  assert.equal((await app.wtJson("storage")).usedBytes, 4 * MIB);
  await app.wt("storage", "--limit", "3", { code: 3 });
  await app.wt("storage", "forget", "task", "--yes");
  assert.ok(box.stat(box.database).size < MIB);
});

sandboxTest("the budget is shared by all projects, and equal contents count once", async (box) => {
  const local = { ".env": "x".repeat(MIB) };
  const { app } = await cloneWithTask(box, {}, local);
  const other = (await box.clone(PROJECT, "other")).write(local);
  for (const bad of ["0", "4097", "1.5"]) await box.wt("storage", "--limit", bad, { code: 2 });
  await box.wt("storage", "--limit", "1");
  assert.match((await app.wt("retire", "task", "--yes")).stderr, /100% of the 1 MiB budget/);
  await other.newTask("same");
  await other.wt("retire", "same", "--yes");
  const edited = (await other.newTask("edited")).write({ ".env": "new" });
  assert.deepEqual(pathsOf(await blockersOf(other, edited), "storage_full"), [".env"]);
  const { usedBytes, projects } = await box.wtJson("storage");
  assert.deepEqual([usedBytes, projects.map(({ savedBytes }) => savedBytes)], [MIB, [MIB, MIB]]);

  await app.wt("storage", "forget", "task", "--yes");
  await other.wt("discard", "edited", "--yes");
  await other.wt("restore", "same");
  await other.wt("restore", "edited");
  assert.equal(edited.read(".env"), "new");
  await other.settle();
  other.remove();
  await box.wt("storage", "forget", "--missing", "--yes");
  assert.deepEqual(await box.wtJson("storage"), { usedBytes: 0, limitBytes: MIB, projects: [] });
});

sandboxTest("forgetting needs consent, and leaves no trace of the secrets", async (box) => {
  const { app, task } = await cloneWithTask(box);
  task.write({ ".env": "TOKEN=hunter2-saved", "notes.log": "hunter2-aside" });
  await app.wt("retire", "task", "--yes", "--set-aside");
  await app.settle();
  const traces = () => box.sh("grep -rl hunter2 . | wc -l").then(Number);
  await app.wt("storage", "forget", "task", { code: 3 });
  assert.deepEqual(
    (await app.wtJson("storage", "forget", "--older-than", "1d", "-y")).forgotten,
    [],
  );
  assert.ok(await traces() >= 2);
  await app.wt("storage", "forget", "--older-than", "0", "--yes");
  assert.equal(await traces(), 0);
  assert.equal(await app.git("for-each-ref", "refs/wt"), "");
  assert.equal((await app.wtJson("restore", "task", { code: 1 })).error.code, "not_found");
});
