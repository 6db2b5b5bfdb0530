import assert from "node:assert/strict";
import { sandboxTest } from "../support/sandbox.ts";

const poolTest = (name, body) => sandboxTest(name, body, { pool: true });

async function fill(repo) {
  const { spares } = await repo.wtJson("pool", "fill");
  return spares.map(({ path }) => Object.assign(repo.at(path), { ino: repo.stat(path).ino }));
}

poolTest(
  "the first new starts the pool and says so once; the next takes the spare",
  async (box) => {
    const repo = await box.repo({ ".gitignore": ".env", ".worktreeinclude": ".env" });
    repo.write({ ".env": "yesterday" });
    assert.match((await repo.wt("new", "first")).stderr, /Keeping 1 spare worktree ready/);
    await repo.settle();
    const [{ path, state }] = (await repo.wtJson("pool", "status")).spares;
    const { ino } = box.stat(path);
    assert.deepEqual([state, box.at(path).has(".env")], ["ready", false]);
    assert.deepEqual((await repo.wtJson("list")).map(({ state }) => state), ["primary", "working"]);
    assert.equal((await repo.wtJson("list", "--all")).at(-1).state, "spare");

    const { stdout, stderr } = await repo.write({ ".env": "today" }).wt("new", "second");
    const task = box.at(stdout.trim());
    assert.doesNotMatch(stderr, /Keeping/);
    assert.deepEqual([task.stat().ino, task.read(".env")], [ino, "today"]);
    assert.equal(await task.git("status", "-sb"), "## second");
    await repo.settle();
    assert.equal((await repo.wtJson("pool", "status")).spares.length, 1);
  },
);

poolTest("a spare catches up with a base that moved", async (box) => {
  const repo = await box.repo({ "old/a": "a", changed: "1", swapped: "file" });
  const [spare] = await fill(repo);
  await repo.git("rm", "-qr", "old", "swapped");
  const commit = await repo.commit({ changed: "2", "swapped/b": "folder" });
  const task = await repo.newTask("x");
  assert.equal(task.stat().ino, spare.ino);
  assert.equal(await task.git("rev-parse", "HEAD"), commit);
  await box.sh(`diff -r -x .git app '${task.path}'`);
  assert.equal(await task.git("status", "--short", "--ignored"), "");
});

poolTest("a spare is not used once git would write its files differently", async (box) => {
  const repo = await box.repo();
  await fill(repo);
  await repo.commit({ ".gitattributes": "*.md text eol=crlf" });
  assert.equal((await repo.newTask("attributes")).read("README.md"), "hello\r\n");
  await repo.commit({ ".gitattributes": "" });
  await fill(repo);
  await repo.git("config", "core.autocrlf", "true");
  assert.equal((await repo.newTask("setting")).read("README.md"), "hello\r\n");
});

poolTest("a tampered spare is not handed out, and what was done in it is kept", async (box) => {
  const repo = await box.repo({ ".gitignore": "*.log", "a/b/c/d/e": "same size" });
  const tamperings = {
    hidden:
      "touch -r a/b/c/d/e ../time; printf 'SAME SIZE' > a/b/c/d/e; touch -r ../time a/b/c/d/e",
    ignored: "echo work > a/b/c/d/notes.log",
    committed: "git commit -q --allow-empty -m work",
  };
  for (const [name, script] of Object.entries(tamperings)) {
    const [spare] = await fill(repo);
    await spare.sh(`sleep 0.02; ${script}`);
    const task = await repo.newTask(name);
    await box.sh(`diff -r -x .git app '${task.path}'`);
    assert.equal(await task.git("log", "--format=%s"), "first");
    await repo.settle();
    const kept = (await repo.wtJson("list")).filter(({ kind }) => kind === "external");
    assert.ok(kept.some(({ path }) => box.stat(path).ino === spare.ino), name);
  }
});

poolTest("a deleted spare is replaced, and drain leaves nothing", async (box) => {
  const repo = await box.repo({ "worktree.toml": "pool.spares = 2" });
  const [first, second] = await fill(repo);
  first.remove();
  assert.equal((await repo.newTask("x")).stat().ino, second.ino);
  assert.equal((await fill(repo)).length, 2);
  assert.equal((await repo.wtJson("pool", "drain")).spares, 2);
  assert.deepEqual(box.list("app.worktrees"), ["x"]);
  assert.equal(repo.list(".git/worktrees").length, 1);
});

poolTest("acquire prints only the path, at the latest default branch", async (box) => {
  const repo = await box.clone();
  const [spare] = await fill(repo);
  await box.git("clone", "-q", repo.origin.path, "other");
  const latest = await box.at("other").commit({ "new.txt": "new" });
  await box.at("other").git("push", "-q");
  const before = await repo.git("rev-parse", "main");

  const offline = await repo.wtJson("acquire", "--no-fetch");
  assert.match(offline.branch, /^[a-z]+-[a-z]+-[a-z]+$/);
  assert.equal(box.stat(offline.path).ino, spare.ino);
  assert.equal(await box.at(offline.path).git("rev-parse", "HEAD"), before);
  const { stdout } = await box.wt("acquire", "fix/login", "app");
  assert.equal(stdout, `${box.path}/app.worktrees/fix-login\n`);
  assert.equal(await box.at(stdout.trim()).git("rev-parse", "HEAD"), latest);
  assert.equal(await repo.git("rev-parse", "main"), before);

  await box.wt("acquire", "a", "-b", "a", "-r", "app", { code: 2 });
  await box.wt("acquire", "a", "app", "-r", "app", { code: 2 });
  for (const branch of ["fix/login", "main"]) {
    const { error } = await box.wtJson("acquire", "-b", branch, "-r", "app", { code: 3 });
    assert.equal(error.code, "branch_in_use");
  }
});

poolTest("acquire never hands out one worktree twice, or a broken one", async (box) => {
  const repo = await box.clone({ "worktree.toml": "pool.spares = 2" });
  await fill(repo);
  const got = await Promise.all(Array.from({ length: 6 }, () => repo.wtJson("acquire")));
  assert.equal(new Set(got.map(({ path }) => box.stat(path).ino)).size, 6);
  for (const { path, branch } of got) {
    assert.equal(await box.at(path).git("status", "-sb"), `## ${branch}`);
  }

  repo.write({ "worktree.toml": 'setup = "false"' });
  assert.equal((await repo.wt("acquire", { code: 3 })).stdout, "");
  await repo.wt("trust", "--yes");
  assert.equal((await repo.wt("acquire", { code: 1 })).stdout, "");
});
