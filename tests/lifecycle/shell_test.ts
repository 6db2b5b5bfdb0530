import assert from "node:assert/strict";
import { installed, sandboxTest, WT_BIN } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

const SHELLS = {
  bash: { start: "bash --norc", load: 'eval "$(tree shell-init bash --name tree)"', status: "$?" },
  zsh: { start: "zsh -f", load: 'eval "$(tree shell-init zsh --name tree)"', status: "$?" },
  fish: { start: "fish -N", load: "tree shell-init fish --name tree | source", status: "$status" },
};

for (const [shell, { start, load, status }] of Object.entries(SHELLS)) {
  sandboxTest(`${shell} follows wt into and out of worktrees`, async (box) => {
    box.program("tree", `exec '${WT_BIN}' "$@"`);
    const app = await box.repo({}, "my $app *");
    const script = `${load}
tree new one > /dev/null; pwd
echo "printed $(tree new two)"; pwd
tree open missing; echo "code ${status}"
tree exec -- sh -c 'echo "leak:$WT_CD_FILE"; tree open two > /dev/null'; pwd
tree open two > /dev/null; pwd
tree retire one --yes > /dev/null; pwd
tree retire --yes > /dev/null; pwd
tree restore one > /dev/null; pwd`;
    box.write({ "tmp/.keep": "" });
    const { stdout } = await app.run([...start.split(" "), "-c", script], {
      env: { TMPDIR: `${box.path}/tmp` },
    });
    const [one, two] = ["one", "two"].map((name) => `${app.path}.worktrees/${name}`);
    assert.deepEqual(stdout.trimEnd().split("\n"), [
      ...[one, `printed ${two}`, one, "code 1", "leak:", one],
      ...[two, two, app.path, one],
    ]);
    assert.deepEqual(box.list("tmp").filter((name) => name.startsWith("wt-cd")), []);
  }, { ignore: !installed(shell) });

  sandboxTest(`${shell} completes commands, flags and names`, async (box) => {
    box.program("tree", `exec '${WT_BIN}' "$@"`);
    const app = await box.repo();
    await app.wt("new", "history search");
    await app.git("branch", "odd$(id)");
    const terminal = await openTerminal(app, { shell: start });
    await terminal.type(`${load}; echo load''ed`);
    await terminal.waitFor(/^loaded/m);
    const completes = async (typed, expected) => {
      await terminal.press("C-u", "C-l");
      await terminal.tmux("send-keys", "-l", `${typed}\t`);
      await terminal.waitFor(expected);
    };
    await completes("tree shell-i", /tree shell-init/);
    await completes("tree new --prom", /new --prompt-file/);
    await completes("tree status his", /status history-search/);
    await completes("tree new --agent=claude,cod", /--agent=claude,codex/);
    await completes("tree new --prompt-file READ", /README.md/);
    await completes("tree open od", /open odd\\\$\\\(id\\\)/);
  }, { ignore: !installed(shell) || !installed("tmux") });
}

sandboxTest("completion offers what fits the place on the line", async (box) => {
  const app = await box.repo();
  await app.wt("new", "task");
  const offered = async (...words) =>
    (await box.wtJson("complete", "--", ...words)).map(({ completion }) => completion);
  await app.wt("retire", (await app.newTask("gone")).path, "--yes");
  await app.git("worktree", "add", "-q", "../external");
  assert.deepEqual(await offered("-C", "app", "path", ""), ["external", "task"]);
  assert.deepEqual(await offered("-C", "app", "restore", ""), ["gone"]);
  assert.deepEqual(await offered("pool", "f"), ["fill"]);
  assert.deepEqual(await offered("path", ""), []);
  assert.deepEqual(await offered("-C", "app", "new", "--base", "ma"), ["main"]);
  assert.deepEqual(await offered("exec", "--", ""), []);
  assert.deepEqual(await offered("help", "shel"), ["shell-init"]);
  assert.deepEqual(await offered("agent-"), []);
});
