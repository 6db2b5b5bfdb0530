import assert from "node:assert/strict";
import { standIn } from "../support/agents.ts";
import { sandboxTest, WT_BIN } from "../support/sandbox.ts";

const send = (box, event, code = 0) =>
  box.wt("claude-hook", { input: JSON.stringify(event), code });
const creation = (app, name) => ({
  session_id: "s",
  cwd: app.path,
  hook_event_name: "WorktreeCreate",
  name,
});
const removal = (worktree_path) => ({ hook_event_name: "WorktreeRemove", worktree_path });

sandboxTest("Claude Code gets a ready worktree, and its removal can be restored", async (box) => {
  box.userSettings('setup = "echo noise"');
  const app = await box.repo({ ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
  app.write({ ".env": "KEY=1\n" });
  const task = box.at("app.worktrees/fix-login");
  assert.equal((await send(box, creation(app, "fix-login"))).stdout, `${task.path}\n`);
  assert.equal((await send(box, creation(app, "fix-login"))).stdout, `${task.path}\n`);
  assert.equal(task.read(".env"), "KEY=1\n");
  const calls = standIn(box, "claude");
  await task.wt("open", "--agent", "claude");
  assert.deepEqual(calls()[0].args, [], "the worktree's name is no task");

  task.write({ "README.md": "edited\n", "new.txt": "new\n" });
  await send(box, removal(task.path));
  assert(!task.has());
  await send(box, removal(task.path));
  await app.wt("restore", "fix-login");
  assert.deepEqual([task.read("README.md"), task.read("new.txt")], ["edited\n", "new\n"]);
});

sandboxTest(
  "the hook never takes over or removes a checkout that is someone else's",
  async (box) => {
    const app = await box.repo();
    const mine = await app.newTask("task");
    assert.equal((await send(box, creation(app, "task"))).stdout, `${mine.path}-2\n`);
    await app.git("worktree", "add", "-q", "../external");
    await send(box, removal(app.path), 3);
    await send(box, removal(box.at("external").path), 3);
    await send(box, removal(mine.write({ "sub/file": "" }).at("sub").path), 3);
    assert(mine.has("sub/file") && app.has("README.md") && box.has("external/README.md"));
    app.write({ "worktree.toml": 'setup = "true"' });
    assert.match((await send(box, creation(app, "other"), 3)).stderr, /wt trust/);
  },
);

sandboxTest("bad hook input is refused with its cause", async (box) => {
  const app = await box.repo();
  const cases = [
    [null, /hook_event_name/],
    [creation(app, 5), /"name"/],
    [removal("app"), /"worktree_path"/],
    [removal(), /"worktree_path"/],
  ];
  for (const [event, cause] of cases) assert.match((await send(box, event, 1)).stderr, cause);
  assert.match((await app.wt("claude-hook", { input: "{", code: 1 })).stderr, /not JSON/);
  const endless = await app.run(["sh", "-c", `yes | '${WT_BIN}' claude-hook`], { code: 1 });
  assert.match(endless.stderr, /limit of 64 KiB/);
  assert(!box.has("app.worktrees"));
});
