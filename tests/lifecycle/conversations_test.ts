import assert from "node:assert/strict";
import { blockersOf, cloneWithTask, pathsOf } from "../support/retirement.ts";
import { sandboxTest } from "../support/sandbox.ts";

const conversations = async (app, name) => (await app.wtJson("status", name)).conversations;

sandboxTest("several active conversations, or a pinned one, keep a worktree", async (box) => {
  const { app, task } = await cloneWithTask(box);
  await app.wt("new", "--in", "task", "second thought");
  const [first, second] = await conversations(app, "task");
  assert.deepEqual(pathsOf(await blockersOf(app, task), "shared_checkout"), [
    `${first.id}  task`,
    `${second.id}  second thought`,
  ]);
  await app.wt("pin", second.id);
  assert.deepEqual((await app.wtJson("archive", second.id)).unused, []);
  assert.deepEqual((await blockersOf(app, task)).map(({ code }) => code), ["pinned"]);
  await app.wt("unpin", second.id);
  await app.wt("retire", "task", "--yes");
});

sandboxTest("opening an archived conversation restores it, or leaves it archived", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const { archived: [{ id }], unused } = await app.wtJson("archive", "task");
  assert.deepEqual([unused, task.has()], [["task"], true]);
  await app.wt("retire", "task", "--yes");
  task.write({ theirs: "x" });
  await app.wt("open", id, { code: 3 });
  assert.equal((await conversations(app, "task"))[0].archived, true);
  task.remove();
  assert.equal((await app.wt("open", id)).stdout, `${task.path}\n`);
  assert.deepEqual((await conversations(app, "task")).map(({ archived }) => archived), [false]);
});

sandboxTest("a conversation in the primary is archived and opened in place", async (box) => {
  const app = await box.clone();
  const { conversation: { id } } = await app.wtJson("new", "--here", "question");
  assert.deepEqual((await app.wtJson("archive", id)).unused, []);
  assert.equal((await app.wt("open", id)).stdout, `${app.path}\n`);
});

sandboxTest("an adopted checkout keeps its conversations", async (box) => {
  const app = await box.clone();
  await app.git("worktree", "add", "-q", "../outside");
  const { conversation } = await app.wtJson("new", "--in", "outside", "look");
  await app.wt("adopt", "outside", "--yes");
  assert.deepEqual((await conversations(app, "outside")).map(({ id }) => id), [conversation.id]);
});
