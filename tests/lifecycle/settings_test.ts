import assert from "node:assert/strict";
import { sandboxTest } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

sandboxTest("config shows each value and where it came from", async (box) => {
  box.userSettings('branch_prefix = "me/"\nfetch = true\nbase_dir = "~/trees"');
  const repo = await box.repo({
    "worktree.toml": '\ufeff\r\n fetch = false \r\n\r\nsetup = "x"\r\n',
  });
  const { settings, untrusted } = await repo.wtJson("config");
  assert.deepEqual(settings.fetch, { value: false, source: "project" });
  assert.deepEqual(settings.branch_prefix, { value: "me/", source: "user" });
  assert.deepEqual(settings.base_dir, { value: `${box.env.HOME}/trees`, source: "user" });
  assert.deepEqual(settings["hooks.install"], { value: true, source: "default" });
  assert.deepEqual(untrusted, ["setup"]);
  assert.equal(
    (await repo.wtJson("config", "--base-dir", "../x")).settings.base_dir.source,
    "flag",
  );
  assert.match((await repo.wt("config")).stdout, /^user +branch_prefix = "me\/"$/m);
  assert.equal((await repo.newTask("x")).path, `${box.env.HOME}/trees/x`);
});

sandboxTest("unsafe or oversized settings are refused before anything is made", async (box) => {
  const repo = await box.repo();
  await box.sh("mkdir outside; ln -s ../outside app/out; ln -s .git app/inner");
  const refusal = async () => {
    const { error } = await repo.wtJson("new", "x", { code: 1 });
    assert.equal(error.message, `${repo.path}/worktree.toml is not valid`);
    return error.evidence.join("\n");
  };
  for (
    const [toml, expected] of [
      ['link = ["a", "a/b"]', /overlaps/],
      ['link = ["a/b"]\ndisposable = ["a"]', /overlaps/],
      ['disposable = ["out/x"]', /symlink out of the repository/],
      ['link = ["inner/hooks"]', /leads into \.git/],
      ['link = ["node_modules"]', /rewrite the primary's/],
      ["#".repeat(70_000), /the limit is 64 KiB/],
      [new Uint8Array([0x62, 0x61, 0x73, 0x65, 0x3d, 0x22, 0xe9, 0x22]), /Line 1 is not UTF-8/],
    ]
  ) {
    repo.write({ "worktree.toml": toml });
    assert.match(await refusal(), expected);
  }
  await box.sh("touch outside/w.toml; ln -sf ../outside/w.toml app/worktree.toml");
  assert.match(await refusal(), /leads out of the repository/);
  assert.ok(!box.has("app.worktrees"));
});

sandboxTest("init proposes both files, which work as they are and replace nothing", async (box) => {
  const repo = await box.repo({
    ".gitignore": ".env*\n*.log\nnode_modules\n",
    "package.json": JSON.stringify({ scripts: { dev: "vite" } }),
    "api/a": "",
  });
  repo.write({ ".env": "1", "api/.env.local": "2", "debug.log": "", "node_modules/x/.env": "" });
  assert.match((await repo.wt("init", "--dry-run")).stdout, /Detected install: npm install/);
  assert.ok(!repo.has("worktree.toml"));

  await repo.wt("init");
  const { files, ports, state } = await repo.wtJson("new", "x");
  assert.deepEqual([files.copied, Object.keys(ports), state], [
    [".env", "api/.env.local"],
    ["PORT"],
    "working",
  ]);
  await repo.write({ "worktree.toml": "# mine" }).wt("init");
  assert.equal(repo.read("worktree.toml"), "# mine");
  await repo.at("api").wt("init", "--here");
  assert.match(repo.read("api/.worktreeinclude"), /^\/\.env\.local$/m);
});

sandboxTest("trust shows the commands in a terminal, and only yes trusts them", async (box) => {
  const repo = await box.repo({ "worktree.toml": 'setup = "make db"' });
  const terminal = await openTerminal(repo);
  for (const [keys, code, untrusted] of [["C-c", 130, 1], ["Enter", 3, 1], ["y", 0, 0]]) {
    await terminal.run("wt trust");
    await terminal.waitFor(/setup +make db[^]*run as you\?\n.*Yes \/ . No\n[^[]*$/);
    await terminal.press(keys);
    await terminal.waitFor(new RegExp(`\\[exit ${code}\\]`));
    assert.equal((await repo.wtJson("config")).untrusted.length, untrusted);
  }
});
