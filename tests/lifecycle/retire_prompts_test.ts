import assert from "node:assert/strict";
import { branches, cloneWithTask, startBackground } from "../support/retirement.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

const terminalTest = (name, body) => sandboxTest(name, body, { ignore: !installed("tmux") });

async function answer(terminal, question, ...keys) {
  const screen = await terminal.waitFor(question);
  await terminal.press(...keys);
  return screen;
}

terminalTest(
  "the review keeps by default, and Ctrl-C at any prompt changes nothing",
  async (box) => {
    const { app, task } = await cloneWithTask(box);
    const terminal = await openTerminal(app);
    await terminal.run("wt retire task");
    await answer(terminal, /Retire task\?/, "Enter");
    await terminal.waitFor(/exit 0/);
    await terminal.run("wt retire task");
    await answer(terminal, /◆ +Retire task\?/, "Down", "Enter");
    await answer(terminal, /Delete branches too/, "Space", "C-c");
    await terminal.waitFor(/exit 130/);
    assert.deepEqual([task.has(), await branches(app)], [true, ["main", "task"]]);
    assert.equal(await app.git("for-each-ref", "refs/wt"), "");
  },
);

terminalTest("one review covers several, with a box for each branch", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const open = await app.newTask("open");
  await task.commit({ a: "1" });
  await open.commit({ b: "1" });
  await task.git("push", "-q", "origin", "task", "task:main");
  // An idle shell in a worktree does not keep it.
  await openTerminal(open);
  const terminal = await openTerminal(app, { rows: 60 });
  await terminal.run("wt retire");
  await answer(terminal, /Review which/, "Space", "Down", "Space", "Enter");
  const review = await answer(terminal, /Retire these 2 worktrees/, "Down", "Enter");
  assert.ok(review.includes(app.origin.path));
  const boxes = await answer(terminal, /Delete local branch open/, "Down", "Space", "Enter");
  assert.match(boxes, /◻ Delete local branch task\n.*◻ Delete remote branch origin\/task\n/);
  assert.match(boxes, /branch open \(it has not landed in origin\/main\)/);
  await terminal.waitFor(/exit 0/);
  assert.deepEqual([task.has(), open.has()], [false, false]);
  assert.deepEqual(await branches(app), ["main", "open", "task"]);
  assert.deepEqual(await branches(app.origin), ["main"]);

  await terminal.run("wt retire task --delete-branch");
  await answer(terminal, /Delete branches too/, "Space", "Enter");
  await terminal.waitFor(/Deleted the branch task[^]*exit 0/);
  await terminal.run("wt restore");
  await answer(terminal, /Restore which/, "Enter");
  await terminal.waitFor(/exit 0/);
  assert.deepEqual([task.has(), open.has()], [false, true]);
});

terminalTest("the review can set files aside and end processes", async (box) => {
  const { app, task } = await cloneWithTask(box);
  await task.commit({ a: "1" });
  task.write({ "notes.log": "notes" });
  await startBackground(task, "exec sleep 300");
  const terminal = await openTerminal(app);
  await terminal.run("wt retire task");
  await answer(terminal, /Set those files/, "n");
  assert.doesNotMatch(await terminal.waitFor(/Kept task\n[^]*exit 0/), /error|Remote/);
  await terminal.run("wt retire task");
  await answer(terminal, /notes.log[^]*◆ +Set those files/, "y");
  await answer(terminal, /End the processes/, "y");
  await answer(terminal, /Retire task\?/, "Down", "Enter");
  await answer(terminal, /Delete branches too/, "Space", "Down", "Space", "Enter");
  await terminal.waitFor(/exit 0/);
  assert.deepEqual(await branches(app), ["main", "task"]);
  await app.wt("restore", "task");
  assert.equal(task.read("notes.log"), "notes");
});

terminalTest("what happens during the review is checked before anything goes", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const terminal = await openTerminal(app);
  const during = [
    [() => task.write({ draft: "x" }), /draft is new or changed/],
    [() => task.commit(), /HEAD has moved/],
    [async () => {
      await app.wt("retire", "task", "--yes");
      await app.wt("restore", "task");
    }, /retired or restored it/],
  ];
  for (const [happen, reason] of during) {
    await terminal.run("wt discard task");
    await terminal.waitFor(/◆ +Discard task\?/);
    await happen();
    await terminal.press("Down", "Enter");
    assert.match(await terminal.waitFor(/exit 3/), reason);
    assert.ok(task.has("draft"));
  }
});

terminalTest(
  "archiving the last conversation offers the review, and stands if declined",
  async (box) => {
    const { app, task } = await cloneWithTask(box);
    const terminal = await openTerminal(task);
    await terminal.run("wt archive");
    await answer(terminal, /Retire task\?/, "C-c");
    await terminal.waitFor(/exit 130/);
    assert.equal((await app.wtJson("status", "task")).conversations[0].archived, true);
    await terminal.run("wt archive");
    await answer(terminal, /◆ +Retire task\?/, "Down", "Enter");
    await answer(terminal, /Delete branches too/, "Enter");
    await terminal.waitFor(/exit 0/);
    assert.deepEqual([task.has(), await branches(app)], [false, ["main", "task"]]);
  },
);
