import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { signalAtGitCall } from "../support/git_wrapper.ts";
import { COMMIT, events, story } from "../support/history.ts";
import { sandboxTest } from "../support/sandbox.ts";

async function hooked(box) {
  const app = await box.repo();
  await app.wt("hooks", "install");
  const spool = app.at(".git/wt-state/spool");
  return { app, spool, file: () => spool.read("current").trim() };
}

/** Asserts that the log has each of the branch's commits once, each continuing the last. */
async function assertEveryCommitOnce(app, branch, ...args) {
  const commits = (await app.git("rev-list", "--reverse", branch)).split("\n");
  const moves = (await events(app, "--kind", "branch-moved", ...args))
    .filter((event) => event.branch === branch);
  assert.deepEqual(
    moves.map(({ oldOid, newOid }) => [oldOid, newOid]),
    commits.slice(1).map((oid, index) => [commits[index], oid]),
  );
}

sandboxTest(
  "commits in several checkouts are recorded once while wt commands race",
  async (box) => {
    const { app } = await hooked(box);
    const task = await app.newTask("side");
    const commits = (folder) => folder.sh(`for n in $(seq 25); do ${COMMIT}; done`);
    const reads = async (command) => {
      for (let n = 0; n < 4; n++) {
        assert.equal(
          (await app.wt(command)).stderr.includes("warning"),
          false,
        );
      }
    };
    await Promise.all([commits(app), commits(task), reads("log"), reads("log"), reads("status")]);
    for (const branch of ["main", "side"]) await assertEveryCommitOnce(app, branch);
  },
);

sandboxTest("a killed intake loses and repeats nothing", async (box) => {
  const { app } = await hooked(box);
  const killAt = await signalAtGitCall(box);
  let rounds = 0;
  for (let code = 137; code !== 0; rounds++) {
    await app.sh(`${COMMIT}; git branch brief; git branch -qD brief`);
    ({ code } = await app.wt("log", { env: killAt("after", 4 + rounds), code: "any" }));
  }
  assert.ok(rounds > 2);
  await assertEveryCommitOnce(app, "main");
  assert.equal((await story(app, "brief")).length, 2 * rounds);
});

sandboxTest("events and the spool's position are stored together or not at all", async (box) => {
  const { app } = await hooked(box);
  await app.sh(`${COMMIT}; ${COMMIT}`);
  const database = new DatabaseSync(box.database);
  database.exec(`CREATE TRIGGER fail BEFORE INSERT ON historyCursors
    BEGIN SELECT RAISE(ABORT, 'disk is full'); END`);
  assert.match((await app.wt("list")).stderr, /history is not up to date/);
  database.exec("DROP TRIGGER fail");
  database.close();
  await assertEveryCommitOnce(app, "main");
});

sandboxTest("each of two databases gets every event", async (box) => {
  const { app } = await hooked(box);
  const other = ["--database", `${box.path}/other.db`];
  await app.wt("list", ...other);
  await app.sh(`${COMMIT}; git branch brief; git branch -qD brief`);
  assert.equal((await story(app)).length, 3);
  assert.deepEqual(await story(app, ...other), await story(app));
});

sandboxTest("a full spool stops growing, fails no commit, and is replaced", async (box) => {
  const { app, spool, file } = await hooked(box);
  const full = file();
  const limit = 4 << 20;
  spool.write({ [full]: "junk\n".repeat(limit).slice(0, limit - 100) });
  const { stderr } = await app.run(["sh", "-ec", `${COMMIT}; ${COMMIT}; ${COMMIT}`]);
  assert.equal(stderr, "");
  assert.equal(spool.stat(full).size, limit);
  await assertEveryCommitOnce(app, "main");
  assert.notEqual(file(), full);

  spool.write({ [file()]: "junk\n".repeat(limit / 16) });
  await app.wt("status");
  assert.equal(spool.has(full), false);
});

sandboxTest("a torn line is not read as a shorter branch name", async (box) => {
  const { app, spool, file } = await hooked(box);
  spool.write({
    [file()]: `${"0".repeat(40)} ${await app.git("rev-parse", "HEAD")} refs/heads/ma`,
  });
  await app.sh(COMMIT);
  assert.deepEqual(await story(app), ["branch-moved main"]);
});

sandboxTest("a long transaction is recorded whole", async (box) => {
  const { app } = await hooked(box);
  await app.sh(`for n in $(seq 30); do
    echo "create refs/tags/t$n HEAD"; echo "create refs/heads/é$n HEAD"; done | git update-ref --stdin
    git for-each-ref --format='%(refname:short)' 'refs/heads/é*' | xargs git branch -qD`);
  assert.equal((await story(app, "--kind", "branch-created")).length, 30);
  assert.equal((await story(app, "--kind", "branch-deleted")).length, 30);
});

sandboxTest("plain work costs the next command no git call, however many branches", async (box) => {
  const app = await box.repo();
  await app.sh(
    `for n in $(seq 600); do echo "create refs/heads/b$n HEAD"; done | git update-ref --stdin`,
  );
  await app.wt("hooks", "install");
  const killAt = await signalAtGitCall(box);
  const calls = async () => {
    const env = killAt("before", 1000);
    await app.wt("trust", { env });
    return box.list(env.CALLS).length;
  };
  const idle = await calls();
  await app.sh(`${COMMIT}; git switch -qc topic; ${COMMIT}`);
  assert.equal(await calls(), idle);
  await app.sh("git branch -qD b1");
  await app.wt("trust");
  await app.settle();
  const database = new DatabaseSync(box.database);
  const kinds = database.prepare("SELECT kind FROM events ORDER BY id").all().map(({ kind }) =>
    kind
  );
  database.close();
  assert.deepEqual(kinds, [
    "branch-moved",
    "branch-created",
    "checkout",
    "branch-moved",
    "branch-deleted",
  ]);
});

sandboxTest("an event has the time of its action, also when no stamp can be made", async (box) => {
  const { app, spool, file } = await hooked(box);
  const timed = async (script) => {
    const start = Date.now();
    await app.sh(script);
    return [start - 1000, Date.now()];
  };
  const first = await timed(COMMIT);
  await app.wt("status");
  spool.remove(`${file()}.times`);
  const second = await timed("git branch undated");
  Deno.mkdirSync(`${spool.path}/${file()}.times`);
  const third = await timed("git branch -qD undated");
  const times = (await events(app)).map(({ time }) => Date.parse(time));
  for (const [index, [from, to]] of [first, second, third].entries()) {
    assert.ok(from <= times[index] && times[index] <= to, `${from} ${times[index]} ${to}`);
  }
});

sandboxTest("with nothing new, list and log need no write lock", async (box) => {
  const { app } = await hooked(box);
  await app.newTask("task");
  await app.wt("log");
  const database = new DatabaseSync(box.database);
  database.exec("BEGIN IMMEDIATE");
  for (const command of ["list", "log"]) assert.equal((await app.wt(command)).stderr, "");
  database.close();
});
