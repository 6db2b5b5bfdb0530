import assert from "node:assert/strict";
import { gate, NO_NAMING, privateTmux, standIn } from "../support/agents.ts";
import { eventually, installed, sandboxTest, WT_BIN } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

const withTmux = { ignore: !installed("tmux") };

sandboxTest("each racer gets a window, the same task and the caller's environment", async (box) => {
  const tmux = privateTmux(box);
  await box.run(["tmux", "new-session", "-d", "-s", "older"], { env: { STALE: "1" } });
  box.userSettings(`${NO_NAMING}[agents.typist]`);
  const { wait, open } = gate(box);
  const calls = standIn(box, "claude", wait);
  standIn(box, "typist", `echo ready; read -r line; printf %s "$line" > typed; ${wait}`);
  const app = await box.repo({}, "a #S.b;");
  const task = `-x "#{pid}" $(id) ; kill-server ;`;
  const env = { SECRET: "a;" };
  const racers = await app.wtJson("new", "--agent", "claude,typist", "--", task, { env });

  const [first, second] = racers;
  assert.deepEqual([second.name, second.base.oid], [`${first.name}-2`, first.base.oid]);
  assert.equal(
    await tmux("list-windows", "-t", first.session, "-F", "#W"),
    `claude-${first.name}\ntypist-${second.name}`,
  );
  const running = async () => (await app.wtJson("list")).map(({ agents }) => agents);
  assert.deepEqual(await running(), [[], ["claude"], ["typist"]]);
  await eventually(() => assert.equal(box.at(second.path).read("typed"), task));
  const [{ args, cwd, env: got }] = calls();
  assert.deepEqual([args.at(-1), cwd, got.SECRET, got.STALE], [task, first.path, "a;", undefined]);
  open();
  await eventually(async () => assert.deepEqual(await running(), [[], [], []]));
  assert.match(await tmux("capture-pane", "-p", "-t", first.session), /claude exited with 0/);
}, withTmux);

sandboxTest(
  "headless racers start from one commit, are logged, and can be compared",
  async (box) => {
    // Each setup moves the base on.
    box.userSettings(`setup = 'git -C "$WT_PRIMARY" commit -q --allow-empty -m x'\n${NO_NAMING}`);
    standIn(box, "claude", "echo said; printf 'a\\nb\\n' > new.txt; git add .; git commit -qm x");
    standIn(box, "codex", "echo trouble >&2; echo changed > README.md; exit 4");
    const app = await box.repo();
    const start = await app.git("rev-parse", "HEAD");
    const racers = await app.wtJson("new", "task", "-a", "claude,codex", "--headless", { code: 4 });
    assert.deepEqual(
      racers.map(({ name, base, log, exitCode }) => [name, base.oid, box.read(log), exitCode]),
      [["task", start, "said\n", 0], ["task-2", start, "trouble\n", 4]],
    );
    assert.match((await app.wt("list")).stdout, /task-2 .* codex failed/);

    const command = ["--", "sh", "-c", "touch litter; cat new.txt"];
    const { stdout, stderr } = await app.wt("compare", "task-2", ...command);
    assert.match(stdout, /1 +task +claude +1 +\+2 -0 +passed +\d+\.\ds\n/);
    assert.match(stdout, /2 +task-2 +codex +1 +\+1 -1 +failed \(1\) /);
    assert.match(stdout, /README.md +- +\+1 -1\nnew.txt +\+2 -0 +-\n$/);
    assert.match(box.read(/Log of task-2: (.*)/.exec(stderr)[1]), /new.txt/);

    await app.wt("discard", "task-2", "--yes");
    await app.wt("restore", "task-2");
    assert.doesNotMatch((await app.wt("status", "task-2")).stdout, /Log:/);

    box.at(racers[0].path).remove();
    const [gone, left] = await app.wtJson("compare", "task-2");
    assert.deepEqual([typeof gone.error, left.files.length], ["string", 2]);
    await app.wt("new", "loner", "--no-setup");
    assert.equal((await app.wtJson("compare", "loner", { code: 1 })).error.code, "not_a_race");
    assert.equal((await app.wtJson("compare", "loner", "task-2")).length, 2);
  },
);

sandboxTest("a race that fails says where, and keeps the earlier racers", async (box) => {
  box.userSettings(`setup = 'test "$WT_NAME" != task-2'\n${NO_NAMING}`);
  const calls = standIn(box, "claude");
  const app = await box.repo();
  const args = ["new", "task", "--agent", "claude", "--count", "3", "--headless"];
  const { error } = await app.wtJson(...args, { code: 1 });
  assert.match(error.message, /^Stopped at racer 2 of 3 \(claude\): The setup failed/);
  assert.deepEqual([error.kept, calls().length], [["task"], 1]);
  const states = (await app.wtJson("list")).map(({ state }) => state);
  assert.deepEqual(states, ["primary", "working", "broken"]);
});

sandboxTest("Ctrl-C ends headless agents and keeps their worktrees", async (box) => {
  box.userSettings(NO_NAMING);
  const calls = standIn(
    box,
    "claude",
    `trap 'touch ended; exit' TERM; touch up; ${gate(box).wait}`,
  );
  const app = await box.repo();
  const race = app.start([WT_BIN, "new", "task", "-a", "claude", "--count", "2", "--headless"]);
  const have = (file) => calls().map(({ cwd }) => box.at(cwd).has(file));
  await eventually(() => assert.deepEqual(have("up"), [true, true]));
  race.kill("SIGINT");
  assert.equal((await race.done).code, 130);
  assert.deepEqual(have("ended"), [true, true]);
});

sandboxTest("finishing a racer offers to close the windows and discard the others", async (box) => {
  box.userSettings(NO_NAMING);
  standIn(box, "claude", `echo "$WT_NAME" > work.txt; ${gate(box).wait}`);
  const app = await box.repo();
  const terminal = await openTerminal(app);
  const windows = async () => (await terminal.tmux("list-windows")).trim().split("\n").length;
  await terminal.run("wt new task --agent claude --count 2");
  await terminal.waitFor(/\[exit 0\]/);
  assert.equal(await windows(), 3);
  await eventually(() => box.read("app.worktrees/task/work.txt"));
  await eventually(() => box.read("app.worktrees/task-2/work.txt"));
  assert.match((await app.wt("discard", "task", { code: 3 })).stderr, /tmux window/);

  await terminal.run("wt finish task-2 -m Win");
  await terminal.waitFor(/Yes/);
  await terminal.press("y");
  await terminal.waitFor(/task-2: claude is running[^]*Close it\?/);
  await terminal.press("y");
  await terminal.waitFor(/won its race[^]*task: claude is running[^]*Close it\?/);
  await terminal.press("y");
  await terminal.waitFor(/Discard task\?/);
  await terminal.press("Down", "Enter");
  await terminal.waitFor(/\[exit 0\]/);
  assert.deepEqual([app.read("work.txt"), await windows()], ["task-2\n", 1]);
  assert.equal((await app.wtJson("list")).length, 1);
  await app.wt("restore", "task");
  assert.equal(box.read("app.worktrees/task/work.txt"), "task\n");
}, withTmux);
