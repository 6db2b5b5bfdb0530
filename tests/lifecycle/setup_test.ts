import assert from "node:assert/strict";
import { eventually, sandboxTest, WT_BIN } from "../support/sandbox.ts";

const settings = (setup, rest = "") => ({ "worktree.toml": `setup = '''${setup}'''\n${rest}` });

sandboxTest("setup runs only after trust, and again only after trusting a change", async (box) => {
  const repo = await box.repo(settings("echo one >> ../ran"));
  const { stderr } = await repo.wt("new", "a");
  assert.match(stderr, /not trusted.*wt trust.*wt setup a/);
  assert.equal((await repo.wtJson("setup", "a", { code: 3 })).error.code, "untrusted");
  await repo.wt("trust", { code: 3 });
  assert.ok(!box.has("app.worktrees/ran"));

  await repo.wt("trust", "--yes");
  await repo.wt("setup", "a");
  await repo.wt("setup", "a");
  await repo.wt("open", "a");
  assert.equal(box.read("app.worktrees/ran"), "one\n");

  repo.write(settings("echo two >> ../ran"));
  assert.equal((await repo.wtJson("new", "b")).state, "needs-setup");
  assert.equal(box.read("app.worktrees/ran"), "one\n");
});

sandboxTest("a task's copy of the settings is never read", async (box) => {
  const repo = await box.repo(settings("echo primary > ran"));
  await repo.wt("trust", "--yes");
  const task = (await repo.newTask("a")).write(settings("echo task > ran"));
  await task.wt("trust", "--yes");
  await task.wt("setup", "--force");
  assert.equal(task.read("ran"), "primary\n");
  assert.equal((await task.newTask("b")).read("ran"), "primary\n");
});

sandboxTest(
  "setup and exec get the variables, and only stderr gets setup's output",
  async (box) => {
    const echo = 'echo "$WT_NAME|$WT_BRANCH|$WT_PATH|$WT_PRIMARY|$PORT"';
    const repo = await box.repo(settings(echo, 'ports = ["PORT"]\nbranch_prefix = "t/"'));
    await repo.wt("trust", "--yes");
    const { stdout, stderr } = await repo.wt("new", "a");
    const { path, ports } = await repo.wtJson("status", "a");
    const expected = `a|t/a|${path}|${repo.path}|${ports.PORT}\n`;
    assert.equal(stdout, `${path}\n`);
    assert.ok(stderr.includes(`\n${expected}`), stderr);
    assert.equal((await repo.wt("exec", "a", "--", "sh", "-c", echo)).stdout, expected);
  },
);

sandboxTest("a failed setup keeps the checkout as broken, and can be retried", async (box) => {
  const repo = await box.repo(settings("echo why it failed; test -e ../fixed"));
  await repo.wt("trust", "--yes");
  const { stdout, stderr } = await repo.wt("new", "a", { code: 1 });
  assert.equal(stdout, "");
  assert.match(box.read(/Log: (.*)/.exec(stderr)[1]), /^why it failed$/m);
  assert.equal((await repo.wtJson("status", "a")).state, "broken");
  box.write({ "app.worktrees/fixed": "" });
  assert.equal((await repo.wtJson("setup", "a")).state, "working");
});

sandboxTest("--no-setup copies files, and skips install and setup", async (box) => {
  const repo = await box.repo({
    ...settings("touch set-up", 'install = { run = "touch installed" }'),
    ".gitignore": ".env",
    ".worktreeinclude": ".env",
  });
  await repo.write({ ".env": "" }).wt("trust", "--yes");
  const task = await repo.newTask("a", "--no-setup");
  const present = () => [".env", "installed", "set-up"].filter((name) => task.has(name));
  assert.deepEqual(present(), [".env"]);
  await task.wt("setup");
  assert.deepEqual(present(), [".env", "installed", "set-up"]);
});

sandboxTest("Ctrl-C ends setup's whole process group, and exits 130", async (box) => {
  const repo = await box.repo(settings("sleep 300 & echo $! > ../child; wait"));
  await repo.wt("trust", "--yes");
  const running = repo.start([WT_BIN, "new", "a"]);
  const child = await eventually(() => /\d+(?=\n)/.exec(box.read("app.worktrees/child"))[0]);
  assert.equal((await repo.wtJson("status", "a")).state, "setting-up");
  running.kill("SIGINT");
  assert.equal((await running.done).code, 130);
  assert.doesNotMatch(await box.sh(`ps -o stat= -p ${child}`, { code: "any" }), /^[^Z]/);
  assert.equal((await repo.wtJson("status", "a")).state, "broken");
});

sandboxTest("a server that setup leaves running does not hold up wt new", async (box) => {
  const repo = await box.repo(settings("sleep 300 & echo $! > ../server"));
  await repo.wt("trust", "--yes");
  await repo.wt("new", "a");
  // This throws if the server has gone.
  Deno.kill(Number(box.read("app.worktrees/server")), "SIGTERM");
});
