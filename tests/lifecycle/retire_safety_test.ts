import assert from "node:assert/strict";
import {
  beforeGitCall,
  blockersOf,
  cloneWithTask,
  collectGarbage,
  pathsOf,
  startBackground,
} from "../support/retirement.ts";
import { eventually, installed, sandboxTest, WT_BIN } from "../support/sandbox.ts";

sandboxTest("each kind of unsaved work blocks, with its paths and a next step", async (box) => {
  const tracked = { "assumed": "a", "skipped": "s", "staged": "s", "package.json": "{}" };
  const { app, task } = await cloneWithTask(box, tracked);
  await task.sh(`
    git config status.showUntrackedFiles no
    git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped
    for file in assumed skipped staged src/a.txt new.txt notes.log; do echo work >> $file; done
    git add staged; mkdir -p local/deep empty/folders; echo work > local/deep/data; mkfifo pipe.log
    git init -q src; git init -q dist/site; git init -q --bare dist/store
    git init -q node_modules/patched; git init -q node_modules/@scope/patched`);
  const blockers = await blockersOf(app, task);
  assert.deepEqual(pathsOf(blockers, "changes"), ["src/a.txt", "staged"]);
  assert.deepEqual(pathsOf(blockers, "hidden_changes"), ["assumed", "skipped"]);
  assert.deepEqual(pathsOf(blockers, "untracked"), ["new.txt"]);
  assert.deepEqual(pathsOf(blockers, "unknown_ignored"), ["local", "notes.log"]);
  assert.deepEqual(pathsOf(blockers, "nested_repository").sort(), [
    "dist/site",
    "dist/store",
    "node_modules/@scope/patched",
    "node_modules/patched",
    "src/.git",
  ]);
  for (const { hint } of blockers) assert.match(hint, /`wt /);
  assert.equal(await app.git("for-each-ref", "refs/wt"), "");
});

sandboxTest("what not even a discard can save blocks it", async (box, t) => {
  const { app, task } = await cloneWithTask(box);
  const cases = [
    ["pinned", `'${WT_BIN}' pin`, `'${WT_BIN}' unpin`],
    ["locked", "git worktree lock .", "git worktree unlock ."],
    ["operation_in_progress", "git bisect start", "git bisect reset"],
    [
      "operation_in_progress",
      "git commit -q --allow-empty -m x; git rebase -x false HEAD^ || true",
      "git rebase --abort",
    ],
    [
      "operation_in_progress",
      "touch $(git rev-parse --git-path index.lock)",
      "rm $(git rev-parse --git-path index.lock)",
    ],
    ["no_commits", "git checkout -q --orphan new", "git checkout -q task"],
    ["nested_worktree", "git worktree add -q --detach local/in", "git worktree remove local/in"],
    ["wrong_identity", "mv .git ../link; git init -q", "rm -rf .git; mv ../link .git"],
    [
      "check_failed",
      "i=$(git rev-parse --git-path index); cp $i ../index; echo junk > $i",
      "cp ../index $(git rev-parse --git-path index)",
    ],
    ...Deno.build.os === "linux" ? [["unreadable", `echo x > "$(printf 'a\\377')"`, "rm a?"]] : [],
  ];
  for (const [code, plant, remove] of cases) {
    await t.step(`${code}: ${plant}`, async () => {
      await task.sh(plant);
      const blockers = await blockersOf(app, task, "discard", "task");
      await task.sh(remove);
      assert.deepEqual([...new Set(blockers.map(({ code }) => code))], [code]);
    });
  }
  const inside = await blockersOf(task, task, "discard", "--database", "state.db");
  assert.deepEqual(pathsOf(inside, "holds_database"), [`${task.path}/state.db`]);
  await app.wt("discard", "task", "--yes");
});

sandboxTest("a folder that cannot be read blocks", async (box) => {
  const { app, task } = await cloneWithTask(box);
  await task.sh("mkdir closed; echo work > closed/file; chmod 0 closed");
  assert.match(pathsOf(await blockersOf(app, task), "unreadable").join(), /closed/);
}, { ignore: Deno.uid() === 0 });

sandboxTest("only wt's own worktree on its own branch retires, until adopted", async (box) => {
  const { app, task } = await cloneWithTask(box);
  assert.equal((await blockersOf(app, app))[0].code, "primary");
  await app.git("worktree", "add", "-q", "../outside");
  const outside = box.at("outside").write({ ".env": "KEY=outside\n" });
  assert.equal((await blockersOf(app, outside))[0].code, "not_ours");
  await app.wt("adopt", "outside", { code: 3 });
  await app.wt("adopt", "outside", "--yes");
  await app.wt("discard", "outside", "--yes");
  await app.git("rev-parse", "--verify", "refs/heads/outside");
  await app.wt("restore", "outside");
  assert.equal(outside.read(".env"), "KEY=outside\n");

  await task.git("switch", "-q", "-c", "other");
  assert.equal((await blockersOf(app, task))[0].code, "wrong_branch");
  await task.wt("adopt", "--yes");
  await app.wt("retire", "task", { code: 3 });
  await app.wt("retire", "task", "--dry-run");
  assert.ok(task.has());
  await app.wt("retire", "task", "--yes");
});

sandboxTest("commits that only the worktree knows survive its removal and gc", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const amended = await task.commit({ a: "1" });
  await task.git("commit", "-q", "--amend", "-m", "better");
  const marked = await task.git("commit-tree", "-m", "marked", "HEAD^{tree}");
  await task.git("update-ref", "refs/worktree/mark", marked);
  await task.git("switch", "-q", "--detach");
  const detached = await task.commit({ b: "2" });
  await app.wt("retire", "task", "--yes");
  await app.settle();
  await app.git("branch", "-D", "task");
  await collectGarbage(app);
  for (const commit of [amended, marked, detached]) await app.git("cat-file", "-e", commit);
  assert.deepEqual(box.list("app.worktrees"), []);
  await app.wt("restore", "task");
  assert.equal(await task.git("rev-parse", "HEAD", "refs/worktree/mark"), `${detached}\n${marked}`);
});

sandboxTest("a folder deleted by hand retires, and keeps its commits", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const dropped = await task.commit({ a: "1" });
  await task.sh("git reset -q --hard HEAD^; echo only copy > staged; git add -f staged .env");
  const other = await app.newTask("other");
  const tip = await other.commit({ b: "2" });
  task.remove();
  await app.git("worktree", "remove", "--force", other.path);
  await app.wt("discard", "task", "other", "--yes");
  await app.settle();
  await collectGarbage(app);
  await app.git("cat-file", "-e", dropped);
  assert.doesNotMatch(await app.git("rev-list", "--objects", "--all"), /\.env/);
  assert.doesNotMatch(await app.git("worktree", "list"), /task/);
  await app.wt("restore", "other");
  assert.equal(await other.git("rev-parse", "HEAD"), tip);
  assert.equal(other.read(".env"), "KEY=primary\n");
  await app.wt("restore", "task");
  assert.equal(await task.sh("git status --porcelain; cat staged"), "A  staged\nonly copy");
});

sandboxTest("generated files are recognised beside a tracked manifest only", async (box) => {
  const manifests = ["package.json", "web/package.json", "py/pyproject.toml", "jvm/build.gradle"]
    .concat("src-tauri/Cargo.toml", "src-tauri/tauri.conf.json", "web/dist/kept.js");
  const ignored =
    "node_modules dist target gen build .gradle .DS_Store *.tsbuildinfo next-env.d.ts";
  const { app, task } = await cloneWithTask(box, {
    ...Object.fromEntries(manifests.map((path) => [path, "{}"])),
    ".gitignore": `${ignored} __pycache__ *.egg-info scratch !web/dist/ *.key coverage/*`
      .replaceAll(" ", "\n")
      .concat("\nweb/dist/*.map"),
    "worktree.toml": 'disposable = ["scratch"]',
  }, {});
  const generated = `node_modules/a/i.js web/node_modules/b/i.js dist/i.js src-tauri/target/debug/a
    src-tauri/gen/schemas/a.json jvm/build/a.jar jvm/.gradle/lock src/.DS_Store web/a.tsbuildinfo
    web/next-env.d.ts py/src/__pycache__/a.pyc py/src/a.egg-info/PKG-INFO scratch/x
    coverage/lcov.info`.split(/\s+/);
  const unknown = ["src-tauri/gen/android/key", "src/dist/notes", "target/x", "web/dist/own.map"]
    .concat("out/signing.key");
  task.write(Object.fromEntries([...generated, ...unknown].map((path) => [path, "x"])));
  task.write({ ".husky/_/.gitignore": "*", ".husky/_/h": "", "py/.venv/.gitignore": "*" });
  const blockers = await blockersOf(app, task);
  assert.deepEqual(blockers.map(({ code, paths }) => [code, paths]), [
    ["unknown_ignored", [
      "out/signing.key",
      "src-tauri/gen",
      "src/dist",
      "target",
      "web/dist/own.map",
    ]],
  ]);
  for (const path of unknown) task.remove(path);
  await app.wt("retire", "task", "--yes");
  await app.settle();
  assert.deepEqual(box.list("app.worktrees"), []);
});

sandboxTest("a program built by Go is generated, and a script beside it is not", async (box) => {
  const { app, task } = await cloneWithTask(box, {
    ".gitignore": "/tool\nbin/\n",
    "go.mod": "module example.invalid/tool\n",
    "main.go": "package main\n\nfunc main() {}\n",
  }, {});
  await task.sh(
    "go build -buildvcs=false; mkdir bin; cp tool bin; echo mine > bin/mine; chmod +x bin/*",
  );
  assert.deepEqual(pathsOf(await blockersOf(app, task), "unknown_ignored"), ["bin"]);
  task.remove("bin/mine");
  await app.wt("retire", "task", "--yes");
}, { ignore: !installed("go") });

sandboxTest("working processes block until --stop-processes ends them", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const inside = await startBackground(task.at("src"), "exec sleep 300");
  const writer = await startBackground(box, `exec sleep 301 3>> '${task.path}/.env'`);
  const reader = await startBackground(box, `exec sleep 302 3< '${task.path}/.env'`);
  assert.deepEqual(
    pathsOf(await blockersOf(app, task), "in_use").sort(),
    [
      `${inside}  sleep 300`,
      `${writer}  sleep 301`,
    ].sort(),
  );
  const beside = await task.sh(`{ sleep 303 & '${WT_BIN}' retire -n || true; kill $!; } | cat`);
  assert.deepEqual([/ sleep 303$/m.test(beside), / cat$/m.test(beside)], [true, false]);
  await task.run([
    "bash",
    "-c",
    `wt() { '${WT_BIN}' "$@"; true; }
    wt retire --yes --stop-processes --json | cat > '${box.path}/out'`,
  ]);
  assert.equal(JSON.parse(box.read("out")).results[0].removed, true);
  const state = (pid) => box.sh(`ps -o stat= -p ${pid}`, { code: "any" });
  for (const pid of [inside, writer]) assert.match(await state(pid), /^\s*(Z.*)?$/);
  assert.match(await state(reader), /S/);
});

sandboxTest("a running setup blocks, without waiting for it", async (box) => {
  const app = await box.clone();
  box.userSettings(`setup = "touch ../started; until [ -e ../go ]; do sleep 0.05; done"`);
  const creation = app.start([WT_BIN, "new", "task"]);
  await eventually(() => assert.ok(box.has("app.worktrees/started")));
  const blockers = await blockersOf(app, box.at("app.worktrees/task"));
  box.write({ "app.worktrees/go": "" });
  await creation.done;
  assert.equal(blockers[0].code, "setup_running");
});

sandboxTest(
  "teardown needs trust, runs once where setup ran, and is checked after",
  async (box) => {
    const settings = (teardown) => ({
      "worktree.toml": `setup = "true"\nteardown = "${teardown}"`,
    });
    const app = await box.clone(settings("exit 7"));
    await app.wt("trust", "--yes");
    const task = await app.newTask("task");
    await app.newTask("bare", "--no-setup");
    await app.wt("retire", "bare", "--yes");
    assert.match((await app.wt("retire", "task", "--yes", { code: 1 })).stderr, /exited with 7/);
    app.write(settings("echo $WT_NAME >> ../ran; echo data > dump.sql"));
    assert.equal((await blockersOf(app, task))[0].code, "untrusted");
    await app.wt("trust", "--yes");
    assert.deepEqual(pathsOf(await blockersOf(app, task), "untracked"), ["dump.sql"]);
    task.remove("dump.sql");
    await app.wt("retire", "task", "--yes");
    assert.equal(box.read("app.worktrees/ran"), "task\n");
  },
);

sandboxTest("writes after the last check keep the removed folder", async (box) => {
  const { app, task } = await cloneWithTask(box, { "package.json": "{}" });
  task.write({ "node_modules/a/lib/deep/file": "x" });
  await task.git("init", "-q", "node_modules/a/lib/deep");
  await beforeGitCall(
    box,
    "*update-ref*",
    `cd '${task.path}'; for f in late src/a.txt .env node_modules/cache; do echo late >> $f; done`,
  );
  await app.wt("retire", "task", "--yes");
  assert.ok(!task.has());
  await app.settle();
  const trash = box.at("app.worktrees", box.list("app.worktrees")[0]);
  assert.equal(trash.read("late"), "late\n");
  const { notices } = await app.wtJson("status", "task");
  assert.equal(notices[0].code, "cleanup_pending");
  assert.match(notices[0].message, /: src\/a.txt, late, .env, node_modules\/a\/lib\/deep$/);
  assert.match((await app.wt("list")).stderr, /cleanup_pending/);
  await app.wt("storage", "forget", "task", "--yes", { code: 3 });
  trash.remove();
  assert.equal((await app.wt("list")).stderr, "");
});

sandboxTest("a file that is still open for writing keeps the removed folder", async (box) => {
  const { app, task } = await cloneWithTask(box);
  // This process is wt's ancestor, so it does not block.
  using file = Deno.openSync(`${task.path}/src/a.txt`, { append: true });
  await app.wt("retire", "task", "--yes");
  await app.settle();
  file.writeSync(new TextEncoder().encode("late\n"));
  assert.equal(box.read(`app.worktrees/${box.list("app.worktrees")[0]}/src/a.txt`), "one\nlate\n");
});

sandboxTest("submodules retire only when nothing in them would be lost", async (box, t) => {
  const library = await box.clone({ ".gitignore": "*.log\n" }, "library");
  const app = await box.clone();
  await app.git("submodule", "-q", "add", library.origin.path, "vendor/lib");
  await app.commit();
  await app.git("push", "-q");
  const task = await app.newTask("task");
  const inner = task.at("vendor/lib");
  const forget = "git reflog expire --expire=now --all";
  const cases = [
    ["echo x > notes.log", "rm notes.log"],
    ["echo x >> README.md", "git checkout -q README.md"],
    [
      "echo x >> README.md; git stash -q",
      `git stash -q drop; ${forget}`.replace("-q drop", "drop"),
    ],
    ["git branch side $(git commit-tree -m side HEAD^{tree})", "git branch -D side"],
    ["git tag mine $(git commit-tree -m mine HEAD^{tree})", "git tag -d mine"],
    ["git commit -q --allow-empty -m x; git checkout -q HEAD^", forget],
  ];
  for (const [plant, remove] of cases) {
    await t.step(plant, async () => {
      await inner.sh(plant);
      const blockers = await blockersOf(app, task, "discard", "task");
      await inner.sh(remove);
      assert.deepEqual(blockers.map(({ code }) => code), ["submodule_work"]);
    });
  }
  // A release that lies on no branch, and that the primary's copy has never seen.
  await inner.sh("git tag v1 $(git commit-tree -m v1 HEAD^{tree}); git push -q origin v1");
  await app.wt("retire", "task", "--yes");
  await app.settle();
  assert.deepEqual(box.list("app.worktrees"), []);
  await app.wt("restore", "task");
  assert.equal(inner.read("README.md"), "hello\n");
  const bumped = await inner.sh("git fetch -q --tags; git checkout -q v1; git rev-parse HEAD");
  await app.wt("discard", "task", "--yes");
  await app.settle();
  assert.deepEqual(box.list("app.worktrees"), []);
  await app.wt("restore", "task");
  assert.equal(await inner.git("rev-parse", "HEAD"), bumped);
  await task.commit();
  await task.git("submodule", "-q", "deinit", "vendor/lib");
  inner.write({ "stray": "work" });
  assert.deepEqual(pathsOf(await blockersOf(app, task), "unknown_ignored"), ["vendor/lib/stray"]);
});

sandboxTest("a file that git status overlooks is still not lost", async (box) => {
  const { app, task } = await cloneWithTask(box);
  await task.sh("git config core.ignoreCase true; echo work > readme.MD");
  assert.equal(await task.git("status", "--porcelain"), "");
  const { plans } = await app.wtJson("retire", "task", "--dry-run", { code: 3 });
  assert.deepEqual(pathsOf(plans[0].blockers, "untracked"), ["readme.MD"]);
  await app.wt("retire", "task", "--yes");
  await app.settle();
  assert.equal(box.read(`app.worktrees/${box.list("app.worktrees")[0]}/readme.MD`), "work\n");
}, { ignore: Deno.build.os !== "linux" });

sandboxTest("a process that wt's own caller starts meanwhile still blocks", async (box) => {
  const app = await box.clone();
  box.userSettings(`setup = "true"
teardown = "touch ../started; until [ -e ../go ]; do sleep 0.05; done"`);
  const task = await app.newTask("task");
  const retiring = app.start([WT_BIN, "retire", "task", "--yes", "--json"]);
  await eventually(() => assert.ok(task.has("../started")));
  const sibling = task.start(["sleep", "300"]);
  box.onCleanUp(() => sibling.kill("SIGKILL"));
  task.write({ "../go": "" });
  assert.equal(JSON.parse((await retiring.done).stdout).error.code, "in_use");
}, { ignore: Deno.build.os !== "linux" });
