import assert from "node:assert/strict";
import { sandboxTest } from "../support/sandbox.ts";

sandboxTest("open makes a worktree for a local or remote branch, then finds it", async (box) => {
  const repo = await box.clone();
  await repo.git("branch", "local");
  await repo.git("switch", "-qc", "feat/remote");
  await repo.commit({ "remote.txt": "r" });
  await repo.git("push", "-q", "origin", "feat/remote");
  await repo.git("switch", "-q", "main");
  await repo.git("branch", "-qD", "feat/remote");

  const local = await repo.wtJson("open", "local");
  assert.equal(await box.at(local.path).git("status", "-sb"), "## local");
  const remote = await repo.wtJson("open", "feat/remote");
  assert.equal(remote.outcome, "created");
  assert.equal(
    await box.at(remote.path).git("status", "-sb"),
    "## feat/remote...origin/feat/remote",
  );
  assert.equal(box.at(remote.path).read("remote.txt"), "r");
  for (const query of ["feat/remote", "origin/feat/remote", "feat-remote", remote.path]) {
    assert.deepEqual(await repo.wtJson("open", query), { ...remote, outcome: "found" });
  }
  assert.equal((await repo.wtJson("open", "main")).path, repo.path);
  assert.equal((await repo.wtJson("open", "nothing", { code: 1 })).error.code, "not_found");
});

sandboxTest("open finds an external checkout, and spares a branch being rebased", async (box) => {
  const repo = await box.repo();
  await repo.git("worktree", "add", "-q", "../theirs", "-b", "topic");
  assert.equal((await repo.wtJson("open", "topic")).kind, "external");
  await box.at("theirs").commit({ a: "1" });
  await box.at("theirs").run(["git", "rebase", "--exec", "false", "main"], { code: 1 });
  await repo.wt("open", "topic", { code: 1 });
  assert.deepEqual(box.list("app.worktrees"), []);
});

for (const ref of ["refs/pull/7/head", "refs/merge-requests/7/head"]) {
  sandboxTest(`${ref} is foreign: it gets no files and runs nothing until setup`, async (box) => {
    const ran = `touch ${box.path}/ran`;
    const repo = await box.clone({
      ".gitignore": ".env\n",
      ".worktreeinclude": ".env\n",
      "worktree.toml": 'setup = "touch set-up"',
    });
    await repo.git("switch", "-q", "--detach");
    for (const hook of ["post-checkout", "reference-transaction", "post-index-change"]) {
      repo.write({ [`.githooks/${hook}`]: `#!/bin/sh\n${ran}\n` }, { mode: 0o755 });
    }
    const commit = await repo.commit({ "worktree.toml": `setup = "${ran}"` });
    await repo.git("push", "-q", "origin", `HEAD:${ref}`);
    await repo.git("switch", "-q", "main");
    await repo.git("config", "core.hooksPath", ".githooks");
    await repo.write({ ".env": "SECRET=1" }).wt("trust", "--yes");

    const task = await repo.newTask("--pr", "7");
    assert.equal(await task.git("rev-parse", "HEAD"), commit);
    assert.equal((await repo.wtJson("status", "pr-7")).foreign, true);
    assert.equal(
      (await repo.wtJson("setup", "pr-7", { code: 3 })).error.code,
      "confirmation_required",
    );
    assert.deepEqual([task.has(".env"), task.has("set-up"), box.has("ran")], [false, false, false]);

    for (const base of ["pr-7", "pr-7~0"]) {
      const { foreign, files } = await repo.wtJson("new", "--base", base);
      assert.deepEqual([foreign, files.copied], [true, []]);
    }
    assert.equal((await repo.wtJson("acquire", "pr-7", { code: 3 })).error.code, "foreign");

    await repo.git("config", "--unset", "core.hooksPath");
    await repo.wt("setup", "pr-7", "--yes");
    assert.deepEqual([task.has(".env"), task.has("set-up"), box.has("ran")], [true, true, false]);
    assert.equal(
      (await repo.wtJson("new", "--pr", "8", { code: 1 })).error.code,
      "request_not_found",
    );
  });
}

sandboxTest("--in and --here add conversations, to the primary too", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("first");
  assert.equal((await repo.newTask("second", "--in", "first")).path, task.path);
  assert.equal((await repo.newTask("third", "--here")).path, repo.path);
  const requests = async (at) => (await at.wtJson("status")).conversations.map((c) => c.request);
  assert.deepEqual(await requests(task), ["first", "second"]);
  assert.deepEqual(await requests(repo), ["third"]);
  await repo.wt("new", "x", "--here", "--base", "main", { code: 2 });
});
