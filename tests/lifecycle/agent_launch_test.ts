import assert from "node:assert/strict";
import { gate, NO_NAMING, standIn } from "../support/agents.ts";
import { eventually, installed, sandboxTest, WT_BIN } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

const ODD_TASK = `fix "it" $(touch hit) \`x\` $& {prompt} #{pane_id} ü\n\tsecond line;`;

sandboxTest(
  "an agent starts after setup, gets the task untouched, and sets the exit code",
  async (box) => {
    box.userSettings(`setup = "echo done > set-up"\nports = ["PORT"]\n${NO_NAMING}`);
    const calls = standIn(box, "claude", "cat set-up; exit 7");
    const app = await box.repo();
    const env = { WT_CD_FILE: `${box.path}/cd` };
    const { stdout } = await app.wt("new", ODD_TASK, "--agent", "claude", { code: 7, env });
    const [call, ...others] = calls();
    assert.deepEqual([call.args, others], [["--", ODD_TASK], []]);
    assert.equal(stdout, `${call.cwd}\ndone\n`);
    assert.equal(call.env.WT_PATH, call.cwd);
    assert.match(call.env.PORT, /^\d+$/);
    assert.equal((await app.wtJson("status", call.cwd)).conversations[0].agent, "claude");
    assert.equal(call.env.WT_CD_FILE, undefined);
  },
);

sandboxTest(
  "a prompt comes whole from a file or stdin, and --json keeps stdout clean",
  async (box) => {
    box.userSettings(NO_NAMING);
    const calls = standIn(box, "opencode", "echo chatter");
    const app = await box.repo();
    const task = `- first\n${"long ".repeat(20_000)}\n`;
    box.write({ "task.md": `\ufeff${task}` });
    const made = await app.wtJson("new", "--prompt-file", "../task.md", "--agent", "opencode");
    await app.wt("open", made.name, "--agent", "opencode", "--prompt-file", "-", {
      input: "more\n",
    });
    assert.deepEqual(calls().map(({ args }) => args), [[`--prompt=${task}`], [
      "--prompt",
      "more\n",
    ]]);
  },
);

sandboxTest("what would stop the agent is reported before anything is created", async (box) => {
  box.userSettings('[agents.absent]\ncommand = ["no-such-program"]\n[agents.typist]\n');
  const calls = standIn(box, "claude");
  standIn(box, "typist");
  const app = await box.repo();
  box.write({ huge: "x".repeat(2 ** 20), wide: new Uint8Array([104, 0, 105, 0]) });
  const refused = async (code, expected, ...args) => {
    const { error } = await app.wtJson("new", ...args, { code });
    assert.match(`${error.code}: ${error.message}`, expected);
  };
  await refused(1, /^unknown_agent/, "x", "--agent", "constructor");
  await refused(1, /^missing_agent/, "x", "--agent", "claude,absent");
  await refused(2, /argument can carry/, "--prompt-file", "../huge", "--agent", "claude");
  await refused(1, /^too_large/, "--prompt-file", "/dev/zero");
  await refused(2, /not UTF-8/, "--prompt-file", "../wide");
  await refused(1, /^missing_file/, "--prompt-file", "..");
  await refused(2, /control characters/, "x\x03", "--agent", "typist");
  await refused(2, /no one-shot mode/, "x", "--agent", "typist", "--headless");
  await refused(2, /at most 8/, "x", "--agent", "claude,claude", "--count", "5");
  await refused(2, /--here does not go with --count/, "x", "--here", "--count", "2");
  await refused(3, /^foreign/, "--pr", "1", "--agent", "claude");
  app.write({ "worktree.toml": 'setup = "true"' });
  await refused(3, /^untrusted/, "x", "--agent", "claude");
  assert.deepEqual([calls(), box.has("app.worktrees")], [[], false]);
  assert.equal(await app.git("branch"), "* main");
});

sandboxTest(
  "wt open retries a failed setup, then gives the agent the task that it missed",
  async (box) => {
    box.userSettings(`setup = 'test -e "$HOME/fixed"'\n${NO_NAMING}`);
    const calls = standIn(box, "codex");
    const app = await box.repo();
    await app.wt("new", "add search", "--agent", "codex", { code: 1 });
    await app.wt("open", "add-search", "--agent", "codex", { code: 1 });
    assert.deepEqual(calls(), []);
    box.write({ "home/fixed": "" });
    await app.wt("open", "add-search", "--agent", "codex");
    await app.wt("open", "add-search", "--agent", "codex");
    await app.wt("new", "next step", "--in", "add-search", "--agent", "codex");
    assert.deepEqual(calls().map(({ args }) => args), [["--", "add search"], [], [
      "--",
      "next step",
    ]]);
  },
);

sandboxTest("no agent starts in someone else's code until it is set up", async (box) => {
  const calls = standIn(box, "claude");
  const app = await box.clone();
  await app.git("push", "-q", "origin", "HEAD:refs/pull/1/head");
  await app.wt("new", "--pr", "1");
  await app.wt("open", "pr-1", "--agent", "claude", { code: 3 });
  await app.wt("new", "look", "--in", "pr-1", "--agent", "claude", { code: 3 });
  assert.equal(calls().length, 0);
  await app.wt("setup", "pr-1", "--yes");
  await app.wt("open", "pr-1", "--agent", "claude");
  assert.equal(calls().length, 1);
});

sandboxTest("wt list shows an agent for as long as it runs", async (box) => {
  const { wait, open } = gate(box);
  box.userSettings(NO_NAMING);
  const calls = standIn(box, "claude", wait);
  const app = await box.repo();
  const running = app.start([WT_BIN, "new", "task", "--agent", "claude"]);
  await eventually(() => assert.equal(calls().length, 1));
  assert.match((await app.wt("list")).stdout, /task .* claude running/);
  open();
  await running.done;
  assert.deepEqual((await app.wtJson("status", "task")).agents, []);
});

sandboxTest("wt open --editor passes the path as one argument", async (box) => {
  const calls = standIn(box, "edit");
  const app = await box.repo({}, "my $app");
  const task = await app.newTask("task");
  await app.wt("open", "task", "--editor", { env: { EDITOR: "edit --wait" } });
  assert.deepEqual(calls()[0].args, ["--wait", task.path]);
  assert.equal((await app.wtJson("open", "task", "-e", { code: 1 })).error.code, "no_editor");
});

sandboxTest("without a terminal, a prompt that would be typed goes to stdin", async (box) => {
  box.userSettings(NO_NAMING);
  standIn(box, "amp", 'cat > "$HOME/got"');
  await (await box.repo()).wt("new", ODD_TASK, "--agent", "amp");
  assert.equal(box.read("home/got"), `${ODD_TASK}\n`);
});

const inTerminal = { ignore: !installed("tmux") };

sandboxTest("a prompt is typed once the agent's start-up output has stopped", async (box) => {
  box.userSettings(NO_NAMING);
  const task = `${ODD_TASK} ${"x".repeat(50_000)};`;
  const expected = `\x1b[200~${task}\x1b[201~\r`;
  // Text that came before the last step would lack the marks of a paste.
  standIn(
    box,
    "aider",
    `sleep 1.2; for step in 1 2 3 4 5 6 7 8; do echo "loading $step"; sleep 0.15; done
stty raw -echo; printf '\\033[?2004h> '
head -c ${new Blob([expected]).size} > "$HOME/got"; stty sane; echo goodbye; exit 5`,
  );
  const app = (await box.repo()).write({ "../task": task });
  const terminal = await openTerminal(app);
  await terminal.run("cat ../task | wt new --prompt-file - --agent aider");
  assert.match(await terminal.waitFor(/\[exit \d+\]/), /goodbye\n\[exit 5\]/);
  assert.equal(box.read("home/got"), expected);
}, inTerminal);

sandboxTest("the agent from the settings starts in a terminal, and owns Ctrl-C", async (box) => {
  box.userSettings(`agent = "claude"\n${NO_NAMING}`);
  const calls = standIn(
    box,
    "claude",
    "trap 'echo caught' INT; echo up; read -r a || read -r a; echo got $a",
  );
  const app = await box.repo();
  const terminal = await openTerminal(app);
  await terminal.run('echo "$(wt new one)"; wt new two --no-agent');
  await terminal.waitFor(/\[exit 0\]/);
  assert.equal(calls().length, 0);
  await terminal.run("echo three | wt new --prompt-file - --agent claude");
  await terminal.waitFor(/^up/m);
  await terminal.type("keyboard");
  await terminal.waitFor(/got keyboard\n\[exit 0\]/);
  await terminal.run("wt new four");
  await terminal.waitFor(/four\nup/);
  await terminal.press("C-c");
  await terminal.waitFor(/caught/);
  await terminal.type("more");
  await terminal.waitFor(/got more\n\[exit 0\]/);
}, inTerminal);
