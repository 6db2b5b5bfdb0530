import assert from "node:assert/strict";
import { COMMIT, events, historyTest, refFormatTest, story } from "../support/history.ts";
import { sandboxTest } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

historyTest("each action of a task is one event, in order", async ({ app, hooks }) => {
  const task = await app.newTask("fix login");
  const base = await task.git("rev-parse", "HEAD");
  const first = await task.commit({ a: "1" }, "add a");
  await task.sh(`git commit -q --amend -m amended; git branch -m login; ${COMMIT}`);
  await task.sh("git reset -q --hard HEAD~; git checkout -q -- a; git switch -q login");
  const log = (await events(app, "fix-login")).filter(({ kind }) => kind !== "new");
  assert.deepEqual(log.map(({ kind, branch }) => `${kind} ${branch}`), [
    "branch-created fix-login",
    "branch-moved fix-login",
    "branch-moved fix-login",
    "branch-renamed login",
    // A move that was undone leaves nothing for a comparison to find.
    ...hooks ? ["branch-moved login", "branch-moved login"] : [],
  ]);
  const { time, ...moved } = log[1];
  assert.deepEqual(moved, {
    ...{ kind: "branch-moved", branch: "fix-login", worktree: "fix-login" },
    ...{ oldOid: base, newOid: first, subject: "add a" },
  });
  assert.equal(new Date(time).toISOString(), time);
  assert.equal(log[3].oldBranch, "fix-login");
  assert.equal((await events(app)).length, log.length + 1, "and `new`, but no staging checkout");

  await task.sh("git switch -qc other");
  const [checkout, ...rest] = await events(app, "--kind", "checkout");
  assert.deepEqual([checkout.branch, checkout.oldBranch, rest], ["other", "login", []]);
  if (!hooks) return;
  await task.sh("git switch -q --detach; git switch -q other");
  assert.deepEqual((await story(app, "--kind", "checkout")).slice(1), [
    "checkout null",
    "checkout other",
  ]);
});

historyTest("a rebase is one move, and gc is nothing", async ({ app }) => {
  await app.sh(`git switch -qc topic; for n in 1 2 3; do echo $n >$n; git add .; ${COMMIT}; done
    git push -qu origin topic; git switch -q main; ${COMMIT}; git switch -q topic; git branch idle`);
  const before = await story(app);
  await app.sh(
    `git gc -q; git rebase -q main; git pack-refs --all; git gc -q; git tag v1; git fetch -q`,
  );
  assert.deepEqual(await story(app), [...before, "branch-moved topic"]);
});

historyTest("upstreams are followed from push to prune", async ({ box, app }) => {
  await app.sh("git branch topic; git push -qu origin topic");
  assert.deepEqual(await story(app), ["branch-created topic", "upstream-changed topic"]);
  await box.sh(`git clone -qb topic app-origin.git other; cd other; ${COMMIT}; git push -q`);
  await app.git("fetch", "-q");
  await app.wt("list");
  await app.origin.git("branch", "-D", "topic");
  await app.git("fetch", "-q", "--prune");
  await app.wt("list");
  await app.git("branch", "--unset-upstream", "topic");
  const [moved, gone, unset, ...rest] = (await events(app)).slice(2);
  const tip = await box.at("other").git("rev-parse", "HEAD");
  assert.deepEqual([moved.kind, moved.upstream, moved.newOid], [
    "upstream-moved",
    "origin/topic",
    tip,
  ]);
  assert.deepEqual([gone.kind, gone.oldOid, gone.newOid], ["upstream-gone", tip, null]);
  assert.deepEqual([unset.kind, unset.oldUpstream, rest], ["upstream-changed", "origin/topic", []]);
});

refFormatTest("a branch's whole life between two wt commands is on record", async (box) => {
  const app = await box.clone();
  await app.wt("hooks", "install");
  await app.sh(`git switch -qc topic; git push -qu origin topic; ${COMMIT}; git push -q
    git switch -q main; git branch brief; git gc -q; git branch -qD brief; git branch brief
    git update-ref -d refs/heads/brief HEAD; git push -q origin :topic`);
  assert.deepEqual(await story(app), [
    "branch-created topic",
    "checkout topic",
    "upstream-changed topic",
    "branch-moved topic",
    "upstream-moved topic",
    "checkout main",
    ...["created", "deleted", "created", "deleted"].map((verb) => `branch-${verb} brief`),
    "upstream-gone topic",
  ]);
});

historyTest("chains, swaps and overwrites are renames, and a copy is not", async ({ app }) => {
  await app.sh(`git branch a; ${COMMIT}; git branch b; ${COMMIT}; git branch c; git gc -q`);
  let seen = (await events(app)).length;
  const after = async (script) => {
    await app.sh(script);
    const fresh = (await events(app)).slice(seen);
    seen += fresh.length;
    return fresh.map(({ kind, oldBranch, branch }) =>
      oldBranch ? `${oldBranch}>${branch}` : `${kind} ${branch}`
    );
  };
  assert.deepEqual(await after("git branch -m a x; git branch -m x y"), ["a>x", "x>y"]);
  assert.deepEqual(await after("git branch -c y copy"), ["branch-created copy"]);
  assert.deepEqual(
    await after("git branch -m y t; git branch -m b y; git branch -m t b"),
    ["y>t", "b>y", "t>b"],
  );
  assert.deepEqual(await after("git branch -M b c"), ["branch-deleted c", "b>c"]);
  assert.deepEqual(await after("git branch -m c d; git branch c"), ["c>d", "branch-created c"]);
  const unrelated = await after("git branch e d; git branch -qD d");
  assert.deepEqual(unrelated, ["branch-created e", "branch-deleted d"]);
});

sandboxTest("a deletion that another hook stops is no event", async (box) => {
  const app = await box.repo();
  await app.wt("hooks", "install");
  await app.sh(`git branch kept
    printf 'start\\ndelete refs/heads/kept HEAD\\nprepare\\nabort\\n' | git update-ref --stdin`);
  assert.deepEqual(await story(app), ["branch-created kept"]);
});

sandboxTest("wt's own rename is one event of each kind", async (box) => {
  const app = await box.repo();
  await app.newTask("draft");
  await app.wt("rename", "draft", "final");
  assert.deepEqual((await story(app)).slice(2), ["branch-renamed final", "rename final"]);
});

sandboxTest("the log is filtered by checkout, branch, kind, time and count", async (box) => {
  const app = await box.repo();
  const task = await app.newTask("one");
  await task.sh(COMMIT);
  const between = new Date().toISOString();
  await app.sh(`sleep 1; ${COMMIT}; git branch loose; git worktree add -q ../outside -b out`);
  assert.deepEqual(await story(app, "app"), ["branch-moved main"]);
  assert.deepEqual(await story(app, "outside"), ["branch-created out", "checkout out"]);
  assert.deepEqual(await story(app, "loose"), ["branch-created loose"]);
  assert.deepEqual(await story(task, "--kind", "new,branch-moved", "--kind", "new", "one"), [
    "new one",
    "branch-moved one",
  ]);
  assert.equal((await story(app, "--since", between))[0], "branch-moved main");
  assert.deepEqual(await story(app, "--limit", "1"), ["checkout out"]);
  assert.match(
    (await app.wt("log", "--kind", "branch-move", { code: 2 })).stderr,
    /is branch-moved/,
  );
  assert.match((await app.wt("log", "--since", "soon", { code: 2 })).stderr, /expected a duration/);
  assert.match((await app.wt("log", "nobody", { code: 1 })).stderr, /No worktree/);
});

sandboxTest("the timeline fits 80 columns and shows no control character", async (box) => {
  const app = await box.repo();
  const task = await app.newTask("a task with a rather long name for the table");
  await task.commit({}, `\x1b[31m${"long ".repeat(40)}`);
  const terminal = await openTerminal(app);
  await terminal.run("wt log");
  const screen = await terminal.waitFor(/exit 0/);
  assert.match(screen, /^\d{4}-\d\d-\d\d\n {2}\d\d:\d\d {2}branch-moved +a-task.* \w{7} \\u001b/);
  assert.ok(screen.split("\n").every((line) => line.length <= 80), screen);
});

sandboxTest("spares are not in the log, and a retired worktree keeps its events", async (box) => {
  const app = await box.repo();
  for (const name of ["one", "two"]) {
    await app.newTask(name);
    await app.settle();
  }
  await app.wt("discard", "two", "--yes");
  assert.deepEqual((await story(app, "two")).sort(), [
    "branch-created two",
    "branch-deleted two",
    "delete-branch two",
    "discard two",
    "new two",
  ]);
  assert.equal((await story(app)).length, 7);
}, { pool: true });
