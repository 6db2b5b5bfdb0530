import assert from "node:assert/strict";
import {
  committed,
  fingerprint,
  lines,
  noticesOf,
  refused,
  withTask,
} from "../support/delivery.ts";
import { sandboxTest } from "../support/sandbox.ts";

sandboxTest("a review is bound to the content, and its preflight writes nothing", async (box) => {
  const { app, task } = await withTask(box);
  app.write({ "a.txt": lines({ 2: "mine" }) });
  const before = await fingerprint(app);
  const { review, preflight } = await task.wtJson(
    ...["ready", "--summary", "Did it", "-m", "Do it", "--tested", "a", "--tested", "b"],
    ...["--validation", "passed"],
  );
  assert.deepEqual(await fingerprint(app), before);
  assert.deepEqual([preflight.ok, preflight.code, preflight.paths], [false, "conflict", ["a.txt"]]);
  assert.deepEqual(review.files.map(({ path }) => path), ["a.txt", "new/b.txt"]);
  assert.deepEqual([review.revision, review.tested, review.validation], [1, ["a", "b"], "passed"]);
  assert.equal((await task.wtJson("status")).state, "ready");
  await app.git("checkout", ".");

  task.write({ "late.txt": "late\n" });
  const status = await task.wtJson("status");
  assert.deepEqual([status.state, status.notices[0].code], ["working", "stale_isolated"]);
  await refused(app, "stale_isolated", "preview", "work");
  await refused(app, "stale_isolated", "finish", "work", "--yes");

  const second = (await task.wtJson("ready")).review;
  assert.deepEqual([second.id, second.revision, second.validation], [review.id, 2, "skipped"]);
  const pinned = (n) => ["finish", "work", "--yes", "--review", review.id, "--revision", `${n}`];
  await refused(app, "stale_isolated", ...pinned(1));
  await task.wt("continue");
  await refused(app, "stale_isolated", ...pinned(2));
  await task.wt("ready");
  await app.commit({ other: "moved on\n" });
  assert.ok((await noticesOf(app)).includes("stale_local"));
  await app.git("gc", "-q", "--prune=now");
  await app.wt(...pinned(3));
  assert.equal(await app.git("log", "-1", "--format=%s"), "Do it");
});

sandboxTest("bad input and empty tasks are turned away", async (box) => {
  const app = await box.repo();
  const task = await app.newTask("work");
  await refused(task, "nothing_to_deliver", "ready");
  await refused(app, "no_preview", "preview", "--undo");
  await refused(task, "wrong_state", "next");
  task.write({ a: "a" });
  await refused(app, "confirmation_required", "finish", "work");
  for (
    const args of [["ready", "-m", " "], ["finish", "--review", "x"], ["finish", "--retain", "3"]]
  ) {
    await task.wt(...args, { code: 2 });
  }
});

sandboxTest("the delta has commits, edits and untracked files, and no local file", async (box) => {
  const app = await box.clone({
    ".gitignore": ".env*\n",
    ".worktreeinclude": ".env*\n",
    old: lines(),
  });
  app.write({ ".env": "SECRET=1\n", ".env.test": "SECRET=2\n" });
  const task = await app.newTask("work");
  await task.sh("git mv old moved; git add -f .env.test; git commit -qm move; : > .gitignore");
  task.write({ "bin": Uint8Array.of(0, 1, 2) });

  const { files } = await task.wtJson("diff", "--stat");
  assert.deepEqual(
    files.map(({ path, status, from, insertions }) => [path, status, from, insertions]),
    [
      [".gitignore", "modified", null, 0],
      ["bin", "added", null, null],
      ["moved", "renamed", "old", 0],
    ],
  );
  await app.sh("git apply --check", { input: (await task.wt("diff")).stdout });
  await task.wt("checkpoint");
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  assert.deepEqual(await committed(app), ["M .gitignore", "A bin", "A moved", "D old"]);
  await app.sh("git cat-file -e $(git hash-object .env)", { code: 1 });
});

sandboxTest("checkpoints are linear, undo a preview, and add up to one commit", async (box) => {
  const { app, task } = await withTask(box);
  const before = await fingerprint(app);
  await task.wt("preview");
  const first = await task.wtJson("checkpoint", "-m", "One");
  assert.deepEqual([first.state, first.previewUndone], ["working", true]);
  assert.deepEqual(await fingerprint(app), before);
  assert.equal((await task.wtJson("checkpoint")).commit, null);
  task.write({ c: "c\n" }).remove("new");
  await task.wt("checkpoint");
  assert.equal(await task.git("log", "-1", "--format=%P"), first.commit);
  assert.equal(await task.git("status", "--porcelain"), "");
  await app.wt("finish", "work", "--yes");
  assert.equal(await app.git("rev-list", "--count", "HEAD"), "2");
  assert.deepEqual(await committed(app), ["M a.txt", "A c"]);
});

sandboxTest("a half-merged task is not reviewed or checkpointed", async (box) => {
  const { app, task } = await withTask(box);
  await task.commit();
  await app.commit({ "a.txt": lines({ 2: "main" }) });
  await task.sh("git merge main", { code: 1 });
  await refused(task, "operation_in_progress", "checkpoint");
  await task.git("merge", "--quit");
  await refused(task, "conflict", "ready");
});

sandboxTest("status and list name conflicts with the base and between tasks", async (box) => {
  const { app } = await withTask(box);
  const edits = { rival: { 2: "rival" }, apart: { 10: "apart" }, late: { 19: "late" } };
  for (const [name, edit] of Object.entries(edits)) {
    (await app.newTask(name)).write({ "a.txt": lines(edit) });
  }
  (await app.newTask("file")).write({ new: "a file where work has a folder\n" });
  await app.commit({ "a.txt": lines({ 19: "main" }) });
  const objects = await app.git("count-objects");

  const rivalsOf = ({ notices }) =>
    notices.flatMap((n) => n.code === "conflict" ? n.with : []).sort();
  const listed = (await app.wtJson("list", "--conflicts")).slice(1);
  assert.deepEqual(Object.fromEntries(listed.map((row) => [row.name, rivalsOf(row)])), {
    work: ["file", "rival"],
    rival: ["work"],
    apart: [],
    late: ["main"],
    file: ["work"],
  });
  assert.deepEqual(rivalsOf(await app.wtJson("status", "rival")), ["work"]);
  assert.match((await app.wt("list", "--conflicts")).stdout, /late: .*main \(a\.txt\)/);
  assert.equal(await app.git("count-objects"), objects);
});
