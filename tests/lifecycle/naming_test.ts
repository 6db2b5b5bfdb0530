import assert from "node:assert/strict";
import { gate, standIn } from "../support/agents.ts";
import { eventually, sandboxTest, WT_BIN } from "../support/sandbox.ts";

const ANSWER = `echo '{"branch": "better-name", "title": "Better title"}'`;
const NAMER = 'naming.command = ["namer", "{prompt}"]\n';
const codes = ({ notices }) => notices.map(({ code }) => code);

sandboxTest("the agent in use names the task in the background, without tools", async (box) => {
  box.userSettings('branch_prefix = "me/"');
  const { wait, open } = gate(box);
  const calls = standIn(box, "claude", `[ "$1" = -p ] || exit 0; ${wait}; ${ANSWER}`);
  const app = await box.repo();
  await app.git("branch", "me/better-name");
  const task = await app.newTask("please do the thing", "--agent", "claude");
  assert.equal(await task.git("branch", "--show-current"), "me/please-do-the-thing");
  await task.commit({ "work.txt": "work" });
  open();
  await app.settle();

  const status = await task.wtJson("status");
  assert.deepEqual(
    [status.branch, status.title, status.path, status.ahead, status.conversations[0].title],
    ["me/better-name-2", "Better title", task.path, 1, "Better title"],
  );
  const { args, cwd } = calls().find(({ args }) => args[0] === "-p");
  assert.deepEqual(args.slice(1, 4), ["--tools", "", "--strict-mcp-config"]);
  assert.match(args.at(-1), /please do the thing/);
  assert(!cwd.startsWith(box.path) && !box.has(cwd));
  await task.wt("rename", "--auto");
  assert.equal(calls().length, 2);
});

sandboxTest(
  "no name is asked for with --branch, without a task, or when it is off",
  async (box) => {
    const calls = standIn(box, "namer", ANSWER);
    const app = await box.repo();
    box.userSettings(NAMER);
    await app.wt("new", "task", "--branch", "mine");
    await app.wt("new");
    box.userSettings(`${NAMER}naming.enabled = false`);
    await app.wt("new", "other");
    await app.settle();
    assert.deepEqual(calls(), []);
    const { error } = await app.wtJson("rename", "mine", "--auto", { code: 1 });
    assert.equal(error.code, "no_naming_request");
  },
);

sandboxTest("a branch that has become the user's keeps its name", async (box) => {
  const { wait, open } = gate(box);
  standIn(box, "namer", `${wait}; ${ANSWER}`);
  box.userSettings(NAMER);
  const app = await box.clone();
  const cases = {
    switched: ["git switch -qc other", "other"],
    renamed: ["git branch -m by-git", "by-git"],
    returned: ["git branch -m away; git branch -m returned", "returned"],
    published: ["git push -q origin published", "published"],
    elsewhere: ["git commit -q --allow-empty -m x; git push -q origin HEAD:far", "elsewhere"],
    tracking: ["git branch -qu origin/main", "tracking"],
    manual: [`'${WT_BIN}' rename by/hand`, "by/hand"],
  };
  for (const [name, [script]] of Object.entries(cases)) {
    await (await app.newTask(name, "--title", "Mine")).sh(script);
  }
  open();
  await app.settle();
  assert.deepEqual(
    (await app.wtJson("list")).slice(1).map(({ branch, title, naming }) => [branch, title, naming]),
    Object.values(cases).map(([, branch]) => [branch, "Mine", "kept"]),
  );
  assert.equal(await app.git("branch", "--list", "better*"), "");
});

sandboxTest("a suggestion waits for setup to succeed", async (box) => {
  const calls = standIn(box, "namer", ANSWER);
  box.userSettings(`setup = 'test -e "$HOME/fixed"'\n${NAMER}`);
  const app = await box.repo();
  await app.wt("new", "task", { code: 1 });
  await app.settle();
  const waiting = await app.wtJson("status", "task");
  assert.deepEqual([waiting.branch, codes(waiting)], ["task", ["setup_failed", "naming_waiting"]]);
  box.write({ "home/fixed": "" });
  assert.equal((await app.wtJson("setup", "task")).branch, "better-name");
  assert.equal(calls().length, 1);
});

sandboxTest("failures are told apart, and retries at once share one attempt", async (box) => {
  const calls = standIn(box, "namer", "echo 'Quota exceeded'");
  box.userSettings(NAMER);
  const app = await box.repo();
  const task = await app.newTask("task");
  await app.settle();
  assert.match((await task.wt("status")).stdout, /naming_generation_failed: .*Quota exceeded/);

  box.userSettings('naming.command = ["another"]');
  const { wait, open } = gate(box);
  standIn(box, "namer", `${wait}; echo 'Please sign in'`);
  const retry = (log) =>
    task.run(["sh", "-c", `'${WT_BIN}' rename --auto --json 2> ../../${log}`], { code: 1 });
  const first = retry("first");
  await eventually(() => assert.equal(calls().length, 2));
  const second = retry("second");
  await eventually(() => assert.match(box.read("second"), /Waiting/));
  open();
  for (const { stdout } of await Promise.all([first, second])) assert.match(stdout, /sign in/);
  assert.deepEqual(calls().map(({ args }) => args), [calls()[0].args, calls()[0].args]);

  standIn(box, "namer", ANSWER);
  app.write({ ".git/refs/heads/task.lock": "" });
  await task.wt("rename", "--auto", { code: 1 });
  assert.deepEqual(codes(await task.wtJson("status")), ["naming_git_failed"]);
  app.remove(".git/refs/heads/task.lock");
  assert.equal((await task.wtJson("rename", "--auto")).branch, "better-name");
  assert.equal(calls().length, 3);
});

sandboxTest("racers share one answer", async (box) => {
  const calls = standIn(box, "namer", `grep -q 'Task: "task"' && ${ANSWER}`);
  box.userSettings('naming.command = ["namer"]');
  const app = await box.repo();
  await app.wt("new", "task", "--count", "2");
  await app.settle();
  const branches = (await app.wtJson("list")).slice(1).map(({ branch }) => branch);
  assert.deepEqual([branches.sort(), calls().length], [["better-name", "better-name-2"], 1]);
});

sandboxTest("wt rename takes only a valid, free name, and stacked tasks follow", async (box) => {
  const app = await box.repo();
  const task = await app.newTask("task");
  await app.wt("new", "stacked", "--base", "task");
  await task.wt("rename", "a b", { code: 2 });
  await task.wt("rename", { code: 2 });
  assert.equal((await task.wtJson("rename", "main", { code: 1 })).error.code, "branch_exists");
  await app.wt("rename", "task", "fix/login");
  const [, renamed, stacked] = await app.wtJson("list");
  assert.deepEqual([renamed.name, renamed.branch, stacked.base], [
    "task",
    "fix/login",
    "fix/login",
  ]);
});

sandboxTest("a rename that git was killed in the middle of loses no commit", async (box) => {
  const app = await box.repo();
  const task = await app.newTask("task");
  const tip = await task.commit({ "work.txt": "work" });
  await app.settle();
  // Git deletes the old ref, writes the new one and moves HEAD, in steps of their own.
  const steps = ["git update-ref --no-deref -d refs/heads/$4", "git update-ref refs/heads/$5 $tip"];
  const git = await box.sh("command -v git");
  for (const [index, expected] of ["task", "renamed"].entries()) {
    box.program(
      "git",
      `[ "$1 $2" = "branch --move" ] || exec '${git}' "$@"; tip=${tip}
${steps.slice(0, index + 1).join("; ")}; kill -9 $PPID`,
    );
    await task.wt("rename", "renamed", { code: 137 });
    assert.equal((await task.wtJson("setup")).branch, expected);
    assert.equal(
      await task.git("rev-parse", "HEAD", "--abbrev-ref", "HEAD"),
      `${tip}\n${expected}`,
    );
  }
});

sandboxTest(
  "wt doctor takes up a request for a name that lost its background work",
  async (box) => {
    standIn(box, "namer", ANSWER);
    box.userSettings(NAMER);
    // The worker is started through nice.
    box.program("nice", "exit 0");
    const app = await box.repo();
    await app.wt("new", "task");
    await app.wt("verify");
    app.remove(".git/wt-state/chores");
    assert.match((await app.wt("verify", "--json", { code: 1 })).stdout, /naming_abandoned/);
    await app.wt("doctor");
    await app.settle();
    assert.equal((await app.wtJson("status", "task")).branch, "better-name");
  },
);
