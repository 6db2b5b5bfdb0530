import assert from "node:assert/strict";
import { beforeGitCall, branches, cloneWithTask, collectGarbage } from "../support/retirement.ts";
import { sandboxTest } from "../support/sandbox.ts";

const BOTH = ["--yes", "--delete-branch", "--delete-remote"];

/** Merges a pushed branch from another clone, as a hosting service would. */
async function squashOnRemote(box, app, branch) {
  if (!box.has("host")) await box.git("clone", "-q", app.origin.path, "host");
  await box.at("host").sh(`git pull -q; git merge -q --squash origin/${branch}
    git commit -qm squashed; git push -q`);
}

async function landedTask(box) {
  const { app, task } = await cloneWithTask(box);
  await task.commit({ a: "1" });
  const head = await task.commit({ a: "2" });
  await task.git("push", "-qu", "origin", "task");
  await squashOnRemote(box, app, "task");
  return { app, task, head };
}

async function outcomes(app, ...args) {
  const [{ localBranch, remoteBranch }] = (await app.wtJson("retire", "task", ...args)).results;
  return [localBranch?.outcome, remoteBranch?.outcome];
}

sandboxTest("a squashed branch is deleted here and there, and restored here only", async (box) => {
  const { app, task, head } = await landedTask(box);
  await app.sh("git tag -a -m x unpushed; git config push.followTags true");
  assert.deepEqual(await outcomes(app, ...BOTH), ["deleted", "deleted"]);
  assert.deepEqual([await branches(app), await branches(app.origin)], [["main"], ["main"]]);
  assert.equal(await app.origin.git("tag"), "");
  assert.doesNotMatch(app.read(".git/config"), /branch "task"/);
  await app.settle();
  await collectGarbage(app);
  await app.wt("restore", "task");
  assert.equal(await task.git("rev-parse", "task"), head);
  assert.deepEqual(await branches(app.origin), ["main"]);
});

sandboxTest("work added after the merge keeps both branches, and the folder goes", async (box) => {
  const { app, task } = await landedTask(box);
  await task.commit({ b: "later" });
  assert.deepEqual(await outcomes(app, ...BOTH), ["kept", "kept"]);
  assert.ok(!task.has());
  assert.deepEqual(await branches(app.origin), ["main", "task"]);
});

sandboxTest("a remote branch with someone's new work stays", async (box) => {
  const { app } = await landedTask(box);
  await box.at("host").sh(
    "git switch -q task; echo x > theirs; git add .; git commit -qm x; git push -q",
  );
  assert.deepEqual(await outcomes(app, ...BOTH), ["deleted", "kept"]);
});

sandboxTest(
  "a remote tip that differs and has landed is saved before it is deleted",
  async (box) => {
    const { app } = await landedTask(box);
    const host = box.at("host");
    await host.sh("git switch -q task; git commit -q --amend -m reworded; git push -qf");
    assert.deepEqual(await outcomes(app, ...BOTH), ["deleted", "deleted"]);
    await app.settle();
    await collectGarbage(app);
    await app.git("cat-file", "-e", await host.git("rev-parse", "HEAD"));
  },
);

sandboxTest(
  "offline the branches stay, and a retry on the retired name does the rest",
  async (box) => {
    const { app, task } = await landedTask(box);
    await app.git("fetch", "-q");
    task.write({ ".env": "edited" });
    await box.sh("mv app-origin.git away");
    assert.deepEqual(await outcomes(app, ...BOTH), ["kept", "kept"]);
    await box.sh("mv away app-origin.git");
    await app.origin.git("config", "receive.denyDeletes", "true");
    assert.deepEqual(await outcomes(app, ...BOTH, { code: 1 }), ["deleted", "failed"]);
    await app.origin.git("config", "receive.denyDeletes", "false");
    assert.deepEqual(await outcomes(app, ...BOTH), ["absent", "deleted"]);
    assert.equal((await app.wtJson("storage")).projects[0].retirements, 1);
    await app.wt("restore", "task");
    assert.equal(task.read(".env"), "edited");
  },
);

sandboxTest("branches that move after the review are not deleted", async (box) => {
  const { app } = await landedTask(box);
  const advance = "git update-ref refs/heads/task $(git commit-tree -p task -m new task^{tree})";
  await beforeGitCall(box, '*"push --quiet"*', `${advance}; cd '${app.origin.path}'; ${advance}`);
  assert.deepEqual(await outcomes(app, ...BOTH, { code: 1 }), ["failed", "failed"]);
  assert.deepEqual([await branches(app), await branches(app.origin)], [
    ["main", "task"],
    ["main", "task"],
  ]);
});

sandboxTest(
  "the default branch, an upstream and a branch in use are never deleted",
  async (box) => {
    const { app, task } = await cloneWithTask(box);
    await task.git("branch", "-u", "origin/main");
    await app.git("worktree", "add", "-qf", "../twin", "task");
    assert.deepEqual(await outcomes(app, ...BOTH), ["kept", "absent"]);
    await app.git("switch", "-q", "--detach");
    await app.wt("open", "main");
    const [{ localBranch, remoteBranch }] = (await app.wtJson("retire", "main", ...BOTH)).results;
    assert.deepEqual([localBranch.outcome, remoteBranch.outcome], ["kept", "kept"]);
    assert.deepEqual([await branches(app), await branches(app.origin)], [["main", "task"], [
      "main",
    ]]);
  },
);

sandboxTest("--merged and the list know landed tasks from empty and open ones", async (box) => {
  const { app } = await landedTask(box);
  const [merged, open, caughtUp] = [
    await app.newTask("merged"),
    await app.newTask("open"),
    await app.newTask("caught-up"),
    await app.newTask("empty"),
  ];
  await open.commit({ c: "1" });
  await merged.sh(
    "git pull -q origin main; echo 1 > d; git add d; git commit -qm d; git push -q origin HEAD:main",
  );
  await caughtUp.git("pull", "-q", "origin", "main");
  const landed = (await app.wtJson("list")).filter(({ landed }) => landed).map(({ name }) => name);
  assert.deepEqual(landed, ["task", "merged"]);
  assert.match((await app.wt("list")).stdout, /task .* landed/);
  const { results } = await app.wtJson("retire", "--merged", "--yes");
  assert.deepEqual(results.map(({ name }) => name), landed);
  assert.equal((await branches(app)).length, 6);
});

sandboxTest("the list sees a landing that was fetched and not yet pulled", async (box) => {
  const app = await box.clone();
  const task = await app.newTask("task", "--base", "main");
  await task.commit({ a: "1" });
  await task.git("push", "-q", "origin", "task");
  await squashOnRemote(box, app, "task");
  assert.equal((await app.wtJson("status", "task")).landed, false);
  await app.git("fetch", "-q");
  const { notices } = await app.wtJson("status", "task");
  assert.match(notices.find(({ code }) => code === "landed").message, /in origin\/main/);
});

sandboxTest("one blocked worktree does not stop the others", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const clean = await app.newTask("clean");
  task.write({ draft: "x" });
  await app.wt("retire", "task", "clean", "typo", "--yes", { code: 1 });
  assert.ok(clean.has());
  const { results, errors } = await app.wtJson("retire", "task", "clean", "--yes", { code: 1 });
  assert.deepEqual([results[0].name, errors[0].error.code], ["clean", "untracked"]);
  assert.deepEqual([task.has(), clean.has()], [true, false]);
});
