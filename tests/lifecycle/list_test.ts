import assert from "node:assert/strict";
import { sandboxTest } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

sandboxTest("list shows each checkout's state, changes and distance from its base", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("busy");
  await task.commit({ a: "1" });
  await task.write({ b: "untracked" }).git("config", "status.showUntrackedFiles", "no");
  (await repo.newTask("gone")).remove();
  await repo.git("worktree", "add", "-q", "../theirs");
  await repo.commit();
  await repo.commit();
  const rows = (await repo.wtJson("list")).map((
    r,
  ) => [r.name, r.branch, r.state, r.dirty, r.ahead, r.behind]);
  assert.deepEqual(rows, [
    ["app", "main", "primary", false, 0, 0],
    ["busy", "busy", "working", true, 1, 2],
    ["gone", "gone", "missing", null, null, null],
    ["theirs", "theirs", "external", false, 0, 2],
  ]);
  assert.match((await task.wt("list")).stdout, /^\* busy +busy +working +1 +↑1 ↓2 +\d+s .*busy$/m);
  assert.match((await task.wt("status")).stdout, /Base +main \(1 ahead, 2 behind\)/);
});

sandboxTest("list fits the terminal, with wide characters too", async (box) => {
  const repo = await box.repo();
  await repo.newTask("make the history search understand quoted phrases and other things");
  await repo.newTask("検索を速くする検索を速くする検索を速くする検索を速くする search");
  for (const columns of [120, 80, 50]) {
    const terminal = await openTerminal(repo, { columns });
    await terminal.run("wt list");
    await terminal.waitFor(/\[exit 0\]/);
    const lines = (await terminal.tmux("capture-pane", "-p")).split("[exit")[0].trim().split("\n");
    assert.equal(lines.length, 4, lines.join("\n"));
    assert.match(lines[2], /make-the-history-search.* working/);
    await repo.wt("path", lines[2].trim().split(" ")[0]);
  }
});

sandboxTest("list --all covers every known repository, from anywhere", async (box) => {
  await (await box.repo({}, "one")).newTask("a");
  await (await box.repo({}, "two")).newTask("b");
  await (await box.repo({}, "deleted")).newTask("c");
  box.remove("deleted");
  const names = (await box.wtJson("list", "--all")).map(({ name }) => name);
  assert.deepEqual(names, ["one", "a", "two", "b"]);
});

sandboxTest(
  "a worktree is followed when git moves it, and not when it is replaced",
  async (box) => {
    const repo = await box.repo();
    const [moved, replaced] = [await repo.newTask("moved"), await repo.newTask("replaced")];
    await repo.git("worktree", "move", moved.path, "../elsewhere");
    assert.equal((await repo.wt("path", "moved")).stdout, `${box.path}/elsewhere\n`);
    await repo.git("worktree", "remove", replaced.path);
    await repo.git("worktree", "add", "-q", replaced.path, "replaced");
    const states = (await repo.wtJson("list")).filter(({ name }) => name === "replaced");
    assert.deepEqual(states.map(({ state }) => state), ["missing", "external"]);
  },
);

sandboxTest("another database adopts a worktree from its mark; a copy does not", async (box) => {
  const repo = await box.repo({ "worktree.toml": 'ports = ["PORT"]' });
  const { ports } = await repo.wtJson("new", "add search");
  const adopted = await repo.wtJson("status", "add-search", "-d", "../other.db");
  assert.deepEqual([adopted.state, adopted.task, adopted.ports], ["working", "add search", ports]);
  await box.sh("cp -R app copy");
  assert.equal((await box.at("copy").wtJson("status", "add-search")).kind, "external");
});

sandboxTest("exec keeps the command's streams, arguments and exit code", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("a");
  await repo.newTask("b");
  task.write({ "run.sh": '#!/bin/sh\ncat; echo "$1 $2"; echo err >&2; exit 7' }, { mode: 0o755 });
  const result = await task.wt("exec", "--", "./run.sh", "--json", "$x y", {
    input: "in\n",
    code: 7,
  });
  assert.deepEqual([result.stdout, result.stderr], ["in\n--json $x y\n", "err\n"]);
  const all = await repo.wtJson("exec", "--all", "--", "./run.sh", { code: 7 });
  assert.deepEqual(all.map(({ name, code }) => [name, code]), [["a", 7], ["b", 127]]);
  await repo.wt("exec", "a", { code: 2 });
});

sandboxTest(
  "path needs no git for a name, and never answers for another repository",
  async (box) => {
    const repo = await box.repo({ "src/a": "" });
    const [task, other] = [await repo.newTask("task"), await repo.newTask("other")];
    await repo.sh("git init -q nested; git init -q --bare bare.git");
    for (const stranger of [repo.at("nested"), repo.at("bare.git")]) {
      await stranger.wt("path", "task", { code: 1 });
    }
    other.remove();
    assert.match((await repo.wt("path", "other", { code: 1 })).stderr, /missing/);
    box.program("git", "exit 1");
    for (const folder of [repo.at("src"), task.at("src")]) {
      assert.equal((await folder.wt("path", "task")).stdout, `${task.path}\n`);
    }
  },
);

sandboxTest("wrong usage exits 2 and says what was meant", async (box) => {
  const repo = await box.repo({ "src/a": "" });
  await repo.newTask("history-search");
  assert.match((await repo.wt("lsit", { code: 2 })).stderr, /Did you mean `wt list`/);
  assert.match((await repo.wt("list", "--al", { code: 2 })).stderr, /did you mean --all/);
  assert.equal((await repo.wtJson("pool", { code: 2 })).error.code, "usage");
  assert.match((await repo.wt("path", "history", { code: 1 })).stderr, /closest is history-search/);
  await repo.wt("path", "src", { code: 1 });
  assert.match((await box.wt("-v")).stdout, /^wt \d+\.\d+\.\d+\n$/);
  assert.match((await box.wt("new", "--help")).stdout, /Examples\n/);
});

sandboxTest("list outlasts what git says of checkouts that come and go", async (box) => {
  const repo = await box.repo();
  box.write({
    "faults/1": "fatal: failed to read .git/worktrees/x/commondir: Success\n",
    "faults/2": `fatal: Invalid path '${repo.path}/.git/worktrees/x': No such file or directory\n`,
  });
  box.program(
    "git",
    `[ "$1" = worktree ] && for fault in '${box.path}'/faults/*; do
       [ -f "$fault" ] && { cat "$fault" >&2; rm "$fault"; exit 128; }
     done
     exec '${await box.sh("command -v git")}' "$@"`,
  );
  assert.equal((await repo.wtJson("list")).length, 1);
  assert.deepEqual(box.list("faults"), []);
});
