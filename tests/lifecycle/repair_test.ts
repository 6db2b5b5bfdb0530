import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { sandboxTest } from "../support/sandbox.ts";

const INCLUDE = { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" };

/** Checks that verify reports these codes as mendable, and that doctor then mends them. */
async function assertMends(repo, ...codes) {
  const { problems } = await repo.wtJson("verify", { code: 1 });
  assert.deepEqual([...new Set(problems.map(({ code }) => code))].sort(), codes);
  assert.ok(problems.every(({ mendable }) => mendable));
  await repo.wt("doctor");
  await repo.wt("verify");
}

sandboxTest("a deleted folder is retired, with its commits and staged work", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("x");
  await task.commit({ "committed.txt": "1" });
  await task.write({ "staged.txt": "2" }).git("add", "staged.txt");
  await repo.wt("verify");
  task.remove();
  await assertMends(repo, "missing_folder");
  assert.equal((await repo.git("worktree", "list")).split("\n").length, 1);
  await repo.git("gc", "-q", "--prune=now");
  await repo.wt("restore", "x");
  assert.deepEqual([task.read("committed.txt"), await task.git("show", ":staged.txt")], ["1", "2"]);
});

sandboxTest("a stranger's folder at a worktree's path is never touched", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("x");
  await repo.git("worktree", "remove", task.path);
  task.write({ "theirs.txt": "theirs" });
  await repo.wt("reset", "--force", { code: 3 });
  await assertMends(repo, "missing_folder");
  await repo.wt("reset", "--force");
  assert.deepEqual(task.list(), ["theirs.txt"]);
});

sandboxTest("a lost .git file or private git directory is made again", async (box) => {
  const repo = await box.repo();
  const task = (await repo.newTask("x")).write({ "README.md": "edited" });
  task.remove(".git");
  await assertMends(repo, "missing_git_file");
  repo.remove(".git/worktrees");
  assert.equal((await task.wtJson("status", { code: 1 })).error.code, "unlinked_checkout");
  await assertMends(repo, "stale_git_metadata");
  assert.equal(await task.git("status", "-sb"), "## x\n M README.md");
  assert.equal((await task.wtJson("status")).state, "working");
});

sandboxTest(
  "git's record of a deleted external checkout goes, and its commit stays",
  async (box) => {
    const repo = await box.repo();
    await repo.git("worktree", "add", "-q", "--detach", "../theirs");
    const commit = await box.at("theirs").commit({ a: "only here" });
    box.remove("theirs");
    await assertMends(repo, "stale_git_metadata");
    await repo.git("gc", "-q", "--prune=now");
    assert.equal(await repo.git("show", `${commit}:a`), "only here");
  },
);

sandboxTest("another branch is accepted, and a detached HEAD needs a person", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("x");
  await task.git("switch", "-qc", "mine");
  await assertMends(repo, "branch_mismatch");
  await task.git("switch", "-q", "--detach");
  const { remaining } = await repo.wtJson("doctor", { code: 1 });
  assert.match(remaining[0].hint, /git switch mine/);
  await task.git("switch", "-q", "mine");
  await repo.wt("discard", "x", "--yes");
  await repo.git("rev-parse", "--verify", "mine");
});

sandboxTest("a moved repository is mended, with or without its worktrees", async (box) => {
  const repo = await box.repo({}, "old/app");
  (await repo.newTask("live")).write({ "work.txt": "work" });
  await repo.newTask("retired");
  await repo.wt("retire", "retired", "--yes");
  await repo.wt("pool", "fill");

  await box.sh("mv old new");
  const moved = box.at("new/app");
  await assertMends(moved, "broken_spare", "moved");
  assert.equal(
    (await moved.wt("restore", "retired")).stdout,
    `${box.path}/new/app.worktrees/retired\n`,
  );
  await moved.wt("pool", "drain");
  assert.deepEqual(box.list("new/app.worktrees"), ["live", "retired"]);

  await box.sh("mv new/app alone; mv new/app.worktrees/retired new/app.worktrees/renamed");
  await assertMends(box.at("alone"), "moved");
  assert.equal(await box.at("new/app.worktrees/live").git("status", "-s"), "?? work.txt");
  assert.equal(
    (await box.at("alone").wtJson("status", "retired")).path,
    `${box.path}/new/app.worktrees/renamed`,
  );
  assert.ok(!box.has("old"));
}, { pool: true });

sandboxTest("a lost or corrupt database is rebuilt from the repository", async (box) => {
  const repo = await box.repo();
  await repo.newTask("live task");
  const discarded = (await repo.newTask("gone")).write({ "untracked.txt": "work" });
  await repo.wt("discard", "gone", "--yes");
  await repo.settle();
  for (
    const damage of [
      () => box.remove("home/.local/state"),
      () => box.write({ [box.database]: "x".repeat(9000) }),
    ]
  ) {
    damage();
    await repo.wt("verify", { code: 1 });
    await repo.wt("doctor");
    assert.equal((await repo.wtJson("status", "live-task")).task, "live task");
  }
  assert.match(box.list("home/.local/state/wt").join(), /state\.db\.damaged/);
  await repo.wt("restore", "gone");
  assert.equal(discarded.read("untracked.txt"), "work");
});

sandboxTest("saved files survive damage to another part of the database", async (box) => {
  const repo = (await box.repo(INCLUDE)).write({ ".env": "1" });
  const task = (await repo.newTask("x")).write({ ".env": "edited" });
  await repo.wt("retire", "x", "--yes");
  await repo.settle();
  const database = new DatabaseSync(box.database);
  const { rootpage } = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'events'")
    .get();
  database.close();
  await box.sh(
    `dd if=/dev/zero of='${box.database}' bs=4096 seek=${rootpage - 1} count=1 conv=notrunc`,
  );
  await assertMends(repo, "database_corrupt");
  await repo.wt("restore", "x");
  assert.equal(task.read(".env"), "edited");
});

sandboxTest("a database from a newer wt, or another program, is refused untouched", async (box) => {
  const repo = await box.repo();
  for (
    const [sql, code] of [["PRAGMA user_version = 999", "database_too_new"], [
      "CREATE TABLE t(a)",
      "database_foreign",
    ]]
  ) {
    const path = `${box.path}/${code}.db`;
    const database = new DatabaseSync(path);
    database.exec(sql);
    database.close();
    const before = Deno.readFileSync(path);
    for (const command of [["new"], ["doctor"], ["reset", "--force"]]) {
      assert.equal((await repo.wtJson(...command, "-d", path, { code: 1 })).error.code, code);
    }
    assert.deepEqual(Deno.readFileSync(path), before);
  }
});

sandboxTest("doctor replaces a broken spare", async (box) => {
  const repo = await box.repo();
  const [spare] = (await repo.wtJson("pool", "fill")).spares;
  await box.at(spare.path).sh("sleep 0.02; git update-index --assume-unchanged README.md");
  await assertMends(repo, "broken_spare");
  assert.deepEqual((await repo.wtJson("pool", "status")).spares.map(({ state }) => state), [
    "ready",
  ]);
  assert.equal(box.list("app.worktrees").length, 1);
}, { pool: true });

sandboxTest("reset discards every repository's worktrees, and all can be restored", async (box) => {
  const tasks = [];
  for (const name of ["one", "two"]) {
    const repo = (await box.repo(INCLUDE, name)).write({ ".env": "1" });
    tasks.push((await repo.newTask("x")).write({ ".env": name, "new.txt": name }));
  }
  const others = await box.at("one").newTask("others", "-d", "../other.db");
  await box.at("one").git("worktree", "add", "-q", "../external");
  await box.wt("reset", { code: 3 });
  await box.wt("reset", "--dry-run");
  assert.equal((await box.wtJson("reset", "--force")).results.length, 2);
  assert.deepEqual([...tasks, others, box.at("external")].map((task) => task.has()), [
    false,
    false,
    true,
    true,
  ]);
  for (const [index, name] of ["one", "two"].entries()) {
    await box.at(name).wt("verify");
    await box.at(name).wt("restore", "x");
    assert.deepEqual([tasks[index].read(".env"), tasks[index].read("new.txt")], [name, name]);
  }
});

sandboxTest("release discards, passes nothing on, and tops up the pool", async (box) => {
  const repo = await box.clone(INCLUDE);
  const task = box.at((await repo.wt("acquire", "job")).stdout.trim());
  task.write({ ".env": "the job's secret", "README.md": "edited" });
  await box.git("clone", "-q", repo.origin.path, "other");
  const latest = await box.at("other").commit();
  await box.at("other").git("push", "-q");
  const main = await repo.git("rev-parse", "main");

  assert.equal((await box.wt("release", task.path)).stdout, "");
  assert.ok(!task.has());
  await repo.settle();
  const { spares } = await repo.wtJson("pool", "status");
  assert.deepEqual(spares.map(({ commit, state }) => [commit, state]), [[latest, "ready"]]);
  assert.equal(
    await box.at(spares[0].path).git("status", "-sb", "--ignored"),
    "## HEAD (no branch)",
  );
  assert.equal(await repo.git("rev-parse", "main"), main);

  await repo.wt("release", repo.path, { code: 3 });
  repo.origin.remove();
  await repo.wt("restore", "job");
  assert.deepEqual([task.read(".env"), task.read("README.md")], ["the job's secret", "edited"]);
  assert.match((await repo.wt("release", "job")).stderr, /Could not fetch/);
}, { pool: true });

sandboxTest("a link in place of a moved folder changes nothing", async (box) => {
  const repo = await box.repo({}, "old/app");
  const task = await repo.newTask("x");
  await box.sh("mv old new; ln -s new old");
  assert.deepEqual((await repo.wtJson("doctor")).mended, []);
  assert.deepEqual((await repo.wtJson("list")).map(({ state }) => state), ["primary", "working"]);
  assert.equal(await task.git("status", "-sb"), "## x");
});

sandboxTest("a copy of the repository leaves the original's checkouts alone", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("one");
  await repo.wt("pool", "fill");
  await box.sh("cp -Rp app copy");
  (await box.at("copy").newTask("two")).remove(".git");
  await box.at("copy").settle();
  await box.at("copy").wt("doctor");
  assert.equal(await task.git("rev-parse", "--git-common-dir"), `${repo.path}/.git`);
  await repo.git("gc", "-q");
  await repo.wt("verify");
}, { pool: true });

sandboxTest("a folder that may be elsewhere is followed or left, never retired", async (box) => {
  const repo = await box.repo();
  await repo.newTask("carried");
  await repo.newTask("unmounted", "--base-dir", "../disk");
  await repo.git("worktree", "add", "-q", "../disk/external");
  await box.sh("mkdir desk; mv app.worktrees/carried desk; mv disk unplugged");
  const { remaining } = await box.at("desk/carried").wtJson("doctor", { code: 1 });
  assert.deepEqual(remaining.map(({ subject }) => subject), ["unmounted", "external"]);
  await box.sh("mv unplugged disk");
  await repo.wt("verify");
  assert.equal((await repo.wt("path", "carried")).stdout, `${box.path}/desk/carried\n`);
});

sandboxTest("a file that was never wt's database is not taken for a damaged one", async (box) => {
  const repo = await box.repo({ "notes.txt": "notes ".repeat(100) });
  const { error } = await repo.wtJson("doctor", "-d", "notes.txt", { code: 1 });
  assert.deepEqual([error.code, await repo.git("status", "-s", "--ignored")], [
    "database_foreign",
    "",
  ]);
});
