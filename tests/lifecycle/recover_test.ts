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

async function previewed(box) {
  const { app, task } = await withTask(box);
  await app.wt("preview", "work");
  return { app, task };
}

async function offered(app) {
  const before = await fingerprint(app);
  const { actions } = await app.wtJson("recover");
  assert.deepEqual(await fingerprint(app), before);
  return actions;
}

sandboxTest(
  "undo keeps later edits, commits and staging, and unstages the preview",
  async (box) => {
    const { app } = await previewed(box);
    await app.write({ other: "other\n" }).sh("git add other; git commit -qm other");
    await app.write({ "a.txt": lines({ 2: "task", 18: "later" }) }).git("add", "-A");
    app.write({ "new/mine": "mine\n" });
    await app.wt("preview", "--undo");
    assert.equal(app.read("a.txt"), lines({ 18: "later" }));
    assert.equal(await app.git("status", "--porcelain", "-uall"), "M  a.txt\n?? new/mine");
    assert.equal(await app.git("show", ":a.txt"), lines({ 18: "later" }).trimEnd());
  },
);

sandboxTest("finish keeps later edits, after a pull into the same file", async (box) => {
  const { app } = await previewed(box);
  await app.git("stash", "-q");
  await app.write({ "a.txt": lines({ 10: "pulled" }) }).sh("git commit -qam pulled; git stash pop");
  app.write({ "a.txt": lines({ 2: "task", 10: "pulled", 18: "later" }) });
  await app.wt("finish", "--yes");
  assert.equal(await app.git("show", "HEAD:a.txt"), lines({ 2: "task", 10: "pulled" }).trimEnd());
  assert.equal(app.read("a.txt"), lines({ 2: "task", 10: "pulled", 18: "later" }));
});

sandboxTest("an edit of previewed lines detaches, and save leaves it uncommitted", async (box) => {
  const { app } = await previewed(box);
  app.write({ "a.txt": lines({ 2: "tweaked" }), "new/b.txt": "my secret\n" });
  assert.equal((await app.wtJson("status", "work")).state, "detached");
  assert.ok((await noticesOf(app)).includes("preview_detached"));
  for (
    const args of [["preview", "--undo"], ["finish", "-y"], ["discard", "work", "-y"], ["continue"]]
  ) {
    await refused(app, "preview_detached", ...args);
  }
  assert.deepEqual(await offered(app), ["save", "hand-off"]);
  await refused(app, "preview_detached", "recover", "--undo", "--yes");
  await refused(app, "confirmation_required", "recover", "--save");
  const evidence = (await app.wt("recover", "--evidence")).stdout;
  assert.equal(box.read(/a\.txt: changed since\n +before: +(.+)/.exec(evidence)[1]), lines());

  await app.wt("recover", "--save", "--yes");
  assert.equal(await app.git("show", "HEAD:a.txt"), lines({ 2: "task" }).trimEnd());
  assert.equal(await app.git("status", "--porcelain"), " M a.txt\n M new/b.txt");
  assert.equal(app.read("a.txt"), lines({ 2: "tweaked" }));
  await app.sh("git cat-file -e $(git hash-object new/b.txt)", { code: 1 });
});

sandboxTest("on another branch, finish stops and recover offers both ways", async (box) => {
  const { app } = await previewed(box);
  await app.git("switch", "-qc", "side");
  await refused(app, "preview_detached", "finish", "--yes");
  assert.deepEqual(await offered(app), ["undo", "save", "hand-off"]);
  assert.equal((await app.wtJson("recover", "--undo", "--yes")).state, "working");
  assert.equal(await app.git("status", "--porcelain"), "");
});

sandboxTest(
  "a preview that was committed by hand is not undone, and counts as delivered",
  async (box) => {
    const { app, task } = await previewed(box);
    const head = await app.commit();
    await refused(app, "preview_detached", "preview", "--undo");
    assert.equal((await app.wtJson("finish", "--yes")).commit, null);
    assert.deepEqual([await app.git("rev-parse", "HEAD"), task.has()], [head, false]);
  },
);

sandboxTest("a part that the user took out is not put back unasked", async (box) => {
  const { app } = await previewed(box);
  app.remove("new");
  await refused(app, "preview_detached", "finish", "--yes");
  await app.write({ "a.txt": lines({ 18: "mine" }) }).wt("finish", "--yes");
  assert.deepEqual(await committed(app), ["M a.txt", "A new/b.txt"]);
  assert.equal(app.read("a.txt"), lines({ 2: "task", 18: "mine" }));
  assert.equal(await app.git("status", "--porcelain"), " M a.txt");
});

sandboxTest(
  "a hand-off marks conflicts in a fresh worktree, and frees the primary",
  async (box) => {
    const { app } = await previewed(box);
    await app.write({ "a.txt": lines({ 2: "theirs" }) }).git("commit", "-qam", "theirs");
    assert.deepEqual(await offered(app), ["hand-off"]);
    const before = await fingerprint(app);
    const { path, name, conflicts, evidence } = await app.wtJson("recover", "--hand-off", "--yes");
    assert.deepEqual(await fingerprint(app), before);
    assert.deepEqual([conflicts, box.list(evidence).length], [["a.txt"], 2]);
    const fresh = box.at(path);
    assert.match(fresh.read("a.txt"), /<{7}[^]*theirs[^]*task/);
    assert.equal((await app.wtJson("status", "work")).state, "working");
    await fresh.write({ "a.txt": lines({ 2: "both" }) }).git("add", "a.txt");
    await app.wt("finish", name, "--yes");
    assert.deepEqual(await committed(app), ["M a.txt", "A new/b.txt"]);
  },
);

sandboxTest("verify reports a lost receipt, and doctor frees the task", async (box) => {
  const { app } = await previewed(box);
  await app.wt("verify");
  app.remove(".git/wt-state/delivery/preview.json");
  assert.match((await app.wt("verify", { code: 1 })).stdout, /delivery_record_missing/);
  await app.wt("doctor");
  assert.equal((await app.wtJson("status", "work")).state, "working");
});

sandboxTest("save commits a part that the user took out, and leaves it out", async (box) => {
  const { app } = await previewed(box);
  await app.write({ "a.txt": lines({ 18: "mine" }) }).wt("recover", "--save", "--yes");
  assert.deepEqual(await committed(app), ["M a.txt", "A new/b.txt"]);
  assert.equal(app.read("a.txt"), lines({ 18: "mine" }));
  assert.equal(await app.git("status", "--porcelain"), " M a.txt");
});
