import assert from "node:assert/strict";
import { COMMIT, historyTest, refFormatTest, story } from "../support/history.ts";
import { sandboxTest } from "../support/sandbox.ts";

async function entry(app, name) {
  const { branch, switched, published, gone, notices } = (await app.wtJson("list"))
    .find((listed) => listed.name === name);
  return { branch, switched, published, gone, labels: notices.flatMap(({ label }) => label ?? []) };
}

historyTest("a worktree follows its branch's rename, and no switch", async ({ app }) => {
  const task = await app.newTask("draft");
  await task.sh("git branch -m half; git branch -m final; git branch draft");
  assert.deepEqual(await entry(app, "draft"), {
    ...{ branch: "final", switched: false, published: false, gone: false, labels: [] },
  });

  await task.sh("git switch -qc elsewhere");
  assert.deepEqual((await entry(app, "draft")).labels, ["switched"]);
  await task.sh("git branch -m final moved");
  await app.wt("log");
  assert.match(
    (await app.wt("status", "draft")).stdout,
    /on elsewhere, not on its own branch, moved/,
  );

  await task.sh("git branch -qD moved");
  assert.equal((await entry(app, "draft")).switched, true);
});

sandboxTest("a rename is followed when GIT_COMMITTER_DATE is fixed", async (box) => {
  box.env.GIT_COMMITTER_DATE = "2001-02-03T04:05:06Z";
  const app = await box.repo();
  const task = await app.newTask("draft");
  await task.sh("git branch -m final");
  assert.equal((await entry(app, "draft")).switched, false);
  assert.equal((await story(app)).at(-1), "branch-renamed final");
});

sandboxTest("a paused rebase is neither a switch nor a checkout", async (box) => {
  const app = await box.repo();
  const task = await app.newTask("clash");
  await task.commit({ a: "task" });
  await app.commit({ a: "main" });
  await task.run(["git", "rebase", "main"], { code: 1 });
  assert.equal((await entry(app, "clash")).switched, false);
  assert.deepEqual(await story(app, "--kind", "checkout"), []);
});

sandboxTest("list says which branches are published or gone", async (box) => {
  const app = await box.clone();
  const task = await app.newTask("share");
  await task.sh("git branch -qu origin/main");
  assert.equal((await entry(app, "share")).published, false);
  await task.sh("git push -q origin share");
  assert.deepEqual((await entry(app, "share")).labels, ["published"]);
  await task.sh("git push -qu origin share:other-name; git push -q origin :share");
  assert.equal((await entry(app, "share")).published, true);
  await task.sh("git push -q origin :other-name");
  const { published, gone } = await entry(app, "share");
  assert.deepEqual({ published, gone }, { published: false, gone: true });
  assert.match((await app.wt("list")).stdout, /share.* gone/);
});

historyTest("a deleted branch comes back with its upstream", async ({ app, hooks }) => {
  await app.sh(`git switch -qc lost; git push -qu origin lost; ${COMMIT}`);
  await app.wt("list");
  if (hooks) await app.sh(COMMIT);
  const tip = await app.git("rev-parse", "HEAD");
  await app.sh("git switch -q main; git branch -qD lost");
  const restored = app.at((await app.wt("restore", "--branch", "lost")).stdout.trim());
  assert.equal(await restored.git("rev-parse", "HEAD"), tip);
  assert.equal(
    await restored.git("rev-parse", "--abbrev-ref", "HEAD", "@{u}"),
    "lost\norigin/lost",
  );
  assert.match((await app.wt("restore", "--branch", "lost", { code: 3 })).stderr, /exists/);
});

refFormatTest("a branch that was renamed or copied and then deleted comes back", async (box) => {
  const app = await box.repo();
  await app.wt("hooks", "install");
  await app.sh(`git switch -qc first; ${COMMIT}; git switch -q main`);
  const tip = await app.git("rev-parse", "first");
  await app.sh(
    "git branch -m first second; git branch -c second third; git branch -qD second third",
  );
  for (const branch of ["second", "third"]) {
    await app.wt("restore", "--branch", branch);
    assert.equal(await app.git("rev-parse", branch), tip);
  }
});

sandboxTest("a branch that is unknown, or whose commit is pruned, is not made up", async (box) => {
  const app = await box.repo();
  await app.wt("hooks", "install");
  await app.sh(`git switch -qc lost; ${COMMIT}; git switch -q main; git branch -qD lost
    git reflog expire --expire=now --all; git gc -q --prune=now`);
  for (const [branch, code] of [["lost", "commit_gone"], ["never", "not_found"]]) {
    assert.equal((await app.wtJson("restore", "--branch", branch, { code: 1 })).error.code, code);
  }
  assert.equal(await app.git("branch", "--format=%(refname:short)"), "main");
  assert.equal((await app.wtJson("log"))[0].subject, null);
});
