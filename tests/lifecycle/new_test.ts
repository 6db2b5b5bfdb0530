import assert from "node:assert/strict";
import { installed, sandboxTest } from "../support/sandbox.ts";

sandboxTest("a sentence becomes a branch and a worktree beside the primary", async (box) => {
  const repo = await box.clone({ "src/a.txt": "a\n" });
  await repo.git("switch", "-qc", "elsewhere");
  const { stdout, stderr } = await repo.at("src").wt("new", "Add history search!");
  const task = box.at("app.worktrees/add-history-search");
  assert.equal(stdout, `${task.path}\n`);
  assert.match(stderr, /Base: origin\/main \([0-9a-f]{7}, \d+ seconds? old\)/);
  assert.equal(await task.git("status", "-sb"), "## add-history-search");
  assert.equal(task.read("src/a.txt"), "a\n");
  assert.equal(await repo.git("branch", "--show-current"), "elsewhere");
  assert.deepEqual(box.list("app.worktrees"), ["add-history-search"]);
  assert.equal(box.stat(box.database).mode & 0o777, 0o600);
  assert.equal(box.stat(`${box.database}/..`).mode & 0o777, 0o700);
});

sandboxTest("a name taken by a branch, a remote branch or a folder moves on", async (box) => {
  const repo = await box.clone({ "worktree.toml": 'branch_prefix = "task/"' });
  await repo.git("branch", "task/fix");
  await repo.git("push", "-q", "origin", "main:task/fix-2");
  await repo.git("branch", "task/fix-3/below");
  box.write({ "app.worktrees/fix-4/mine.txt": "mine" });
  const { stdout, stderr } = await repo.wt("new", "fix");
  assert.match(stderr, /fix is taken, so this one is fix-5/);
  assert.equal(await box.at(stdout.trim()).git("branch", "--show-current"), "task/fix-5");
  assert.deepEqual(box.list("app.worktrees/fix-4"), ["mine.txt"]);
});

sandboxTest("no task, or one without a slug, gets three words", async (box) => {
  const repo = await box.repo();
  for (const task of [[], ["修复 !!"]]) {
    assert.match((await repo.wtJson("new", ...task)).branch, /^[a-z]+-[a-z]+-[a-z]+$/);
  }
});

sandboxTest("--branch is exact, and a taken or invalid one makes nothing", async (box) => {
  const repo = await box.repo();
  const { branch, name } = await repo.wtJson("new", "--branch", "Feat/Login");
  assert.deepEqual([branch, name], ["Feat/Login", "Feat-Login"]);
  const taken = await repo.wtJson("new", "--branch", "Feat/Login", { code: 1 });
  assert.equal(taken.error.code, "branch_exists");
  assert.match(taken.error.hint, /wt open Feat\/Login/);
  for (const bad of ["a b", "a..b", "-x", "HEAD", "", "@{-1}"]) {
    await repo.wt("new", `--branch=${bad}`, { code: 2 });
  }
  await repo.wt("new", "--branch", "main/below", { code: 1 });
  assert.deepEqual(box.list("app.worktrees"), ["Feat-Login"]);
  assert.equal(await repo.git("branch", "--format=%(refname:short)"), "Feat/Login\nmain");
});

sandboxTest("a task's text stays text", async (box) => {
  const repo = await box.repo({ "worktree.toml": 'setup = "true"' });
  await repo.wt("trust", "--yes");
  const task = "-x $(touch pwned) '; DROP TABLE worktrees; \x1b[31m\x9b\nsecond line";
  const { name } = await repo.wtJson("new", "--", task);
  assert.equal((await repo.wtJson("status", name)).task, task);
  for (const command of [["list"], ["status", name], ["list", "--json"]]) {
    const { stdout } = await repo.wt(...command);
    assert.ok(!stdout.includes("\x1b") && !stdout.includes("\x9b"), stdout);
  }
  assert.equal(await box.sh("find . -name pwned"), "");
});

sandboxTest(
  "the base is the flag, the setting, origin/HEAD, the branch, then HEAD",
  async (box) => {
    const repo = await box.clone();
    const remote = await repo.git("rev-parse", "HEAD");
    await repo.git("switch", "-qc", "develop");
    const develop = await repo.commit({ a: "1" });
    await repo.git("switch", "-q", "main");
    const local = await repo.commit({ b: "1" });
    const base = async (...args) => {
      const { ref, oid } = (await repo.wtJson("new", ...args)).base;
      return [ref, oid];
    };
    assert.match((await repo.wt("new")).stderr, /Base: origin\/main .*; main is 1 commit ahead/);
    assert.deepEqual(await base(), ["refs/remotes/origin/main", remote]);
    repo.write({ "worktree.toml": 'base = "develop"' });
    assert.deepEqual(await base(), ["refs/heads/develop", develop]);
    assert.deepEqual(await base("--base", "main~1"), [null, remote]);
    repo.remove("worktree.toml");
    await repo.git("remote", "remove", "origin");
    assert.deepEqual(await base(), ["refs/heads/main", local]);
    await repo.git("switch", "-q", "--detach", "develop");
    assert.deepEqual(await base(), [null, develop]);
    const { error } = await repo.wtJson("new", "--base", "nothing", { code: 1 });
    assert.equal(error.code, "base_not_found");
  },
);

sandboxTest("a fetch outlasts another process's half-made checkout", async (box) => {
  const repo = await box.clone();
  const other = await box.git("clone", "-q", repo.origin.path, "other").then(() => box.at("other"));
  const pushed = await other.commit({ "new.txt": "new" });
  await other.git("push", "-q");
  await repo.git("worktree", "add", "-q", "--detach", "../half");
  // As old git leaves it for a moment. It is mended once a fetch has met it.
  const head = `${repo.path}/.git/worktrees/half/HEAD`;
  await box.sh(`mv ${head} whole; echo ${"0".repeat(40)} > ${head}`);
  box.program(
    "git",
    `'${await box.sh("command -v git")}' "$@" && exit
     code=$?; [ "$1" = fetch ] && mv '${box.path}/whole' '${head}'; exit $code`,
  );
  assert.equal((await repo.wtJson("new", "--fetch")).base.oid, pushed);
  assert.ok(!box.has("whole"));
});

sandboxTest("the network is used only with --fetch or the setting", async (box) => {
  const repo = await box.clone();
  const old = await repo.git("rev-parse", "HEAD");
  await box.git("clone", "-q", repo.origin.path, "other");
  const push = async () => {
    const commit = await box.at("other").commit();
    await box.at("other").git("push", "-q");
    return commit;
  };
  const first = await push();
  assert.equal((await repo.wtJson("new")).base.oid, old);
  assert.equal((await repo.wtJson("new", "--fetch")).base.oid, first);
  const second = await push();
  repo.write({ "worktree.toml": "fetch = true" });
  assert.equal((await repo.wtJson("new", "--no-fetch")).base.oid, first);
  assert.equal((await repo.wtJson("new")).base.oid, second);
  repo.origin.remove();
  assert.equal((await repo.wtJson("new", "offline", { code: 1 })).error.code, "fetch_failed");
  assert.ok(!box.has("app.worktrees/offline"));
});

sandboxTest("a new branch has no upstream, whatever git's settings say", async (box) => {
  const repo = await box.clone();
  await repo.git("config", "branch.autoSetupMerge", "always");
  await repo.git("config", "branch.fix.remote", "origin");
  await repo.git("config", "branch.fix.merge", "refs/heads/main");
  assert.equal(await (await repo.newTask("fix")).git("status", "-sb"), "## fix");
});

sandboxTest("16 calls at once give 16 worktrees with their own ports", async (box) => {
  const repo = await box.clone({ "worktree.toml": 'ports = ["PORT", "DB_PORT"]' });
  const made = await Promise.all(Array.from({ length: 16 }, () => repo.wtJson("new", "same")));
  assert.equal(new Set(made.map(({ path }) => path)).size, 16);
  assert.equal(new Set(made.flatMap(({ ports }) => Object.values(ports))).size, 32);
  assert.equal(box.list("app.worktrees").length, 16);
  assert.equal((await repo.git("branch")).split("\n").length, 17);
});

sandboxTest("it works from another worktree, and inside a git hook", async (box) => {
  const repo = await box.clone({ "src/a": "a" });
  const first = await repo.newTask("first");
  const env = { GIT_DIR: `${repo.path}/.git`, GIT_INDEX_FILE: `${repo.path}/.git/index` };
  const second = await first.at("src").newTask("second", { env });
  assert.equal(second.path, `${box.path}/app.worktrees/second`);
  assert.equal(await second.git("status", "-sb"), "## second");
  assert.equal(await repo.git("status", "-sb"), "## main...origin/main");
});

sandboxTest("bare layouts read their settings from the default branch", async (box) => {
  const seed = await box.repo({ "worktree.toml": 'branch_prefix = "t/"', ".gitignore": ".env" });
  await seed.commit({ ".worktreeinclude": ".env" });
  await seed.git("branch", "-m", "trunk-of-tree");
  await box.git("clone", "-q", "--bare", seed.path, "project/.bare");
  const project = box.at("project").write({ ".git": "gitdir: .bare" });
  const first = await project.wtJson("new", "one");
  assert.deepEqual([first.branch, first.path], ["t/one", `${project.path}/project.worktrees/one`]);

  await project.git("worktree", "add", "-q", "trunk", "trunk-of-tree");
  project.write({ "trunk/.env": "A=1" });
  assert.equal((await box.at(first.path).newTask("two")).read(".env"), "A=1");
  const states = (await project.wtJson("list")).map(({ name, state }) => `${name} ${state}`);
  assert.deepEqual(states, ["trunk primary", "one working", "two working"]);
});

sandboxTest("shallow, sparse and separate-git-dir clones work", async (box) => {
  const seed = await box.repo({ "in/a": "a", "out/b": "b" }, "seed");
  await seed.commit({ "in/c": "c" });
  await box.git("clone", "-q", "--depth=1", "--sparse", `file://${seed.path}`, "thin");
  await box.at("thin").git("sparse-checkout", "set", "in");
  const task = await box.at("thin").newTask("x");
  assert.deepEqual(task.list(), [".git", "README.md", "in"]);
  assert.equal(await task.git("status", "--short"), "");

  await box.git("clone", "-q", "--separate-git-dir=store.git", seed.path, "apart");
  const apart = await box.at("apart").newTask("y");
  assert.equal(apart.path, `${box.path}/apart.worktrees/y`);
  assert.equal((await apart.newTask("z")).path, `${box.path}/apart.worktrees/z`);
  assert.equal((await apart.wtJson("list"))[0].path, `${box.path}/apart`);
});

sandboxTest("submodules are initialised from the primary's copies, at any depth", async (box) => {
  const inner = await box.repo({ "deep.txt": "deep" }, "inner");
  const outer = await box.repo({}, "outer");
  await outer.git("submodule", "add", "-q", inner.path, "inner");
  await outer.commit();
  const repo = await box.repo();
  await repo.git("submodule", "add", "-q", outer.path, "libs/outer");
  await repo.git("submodule", "update", "-q", "--init", "--recursive");
  await repo.commit();
  inner.remove();
  outer.remove();
  const task = await repo.newTask("x");
  assert.equal(task.read("libs/outer/inner/deep.txt"), "deep");
  assert.equal(await task.at("libs/outer").git("remote", "get-url", "origin"), outer.path);
  assert.equal(await task.git("status", "--short"), "");
  assert.equal(
    await repo.at("libs/outer").git("rev-parse", "--show-toplevel"),
    `${repo.path}/libs/outer`,
  );
});

sandboxTest("a submodule that the primary lacks is cloned from its own remote", async (box) => {
  const library = await box.repo({ "lib.txt": "lib" }, "library");
  const seed = await box.repo({}, "seed");
  await seed.git("submodule", "add", "-q", library.path, "library");
  await seed.commit();
  await box.git("clone", "-q", seed.path, "app");
  assert.equal((await box.at("app").newTask("x")).read("library/lib.txt"), "lib");
});

sandboxTest("LFS files arrive as content", async (box) => {
  const repo = await box.repo();
  await repo.git("lfs", "install");
  await repo.git("lfs", "track", "*.bin");
  await repo.commit({ "model.bin": "weights" });
  const task = await repo.newTask("x");
  assert.equal(task.read("model.bin"), "weights");
  assert.equal(await task.git("status", "--short"), "");
}, { ignore: !installed("git-lfs") });

sandboxTest("the user's post-checkout hook runs once, at the final path", async (box) => {
  const repo = await box.repo();
  const hook = `#!/bin/sh\necho "$PWD $1 $3" >> ${box.path}/calls\nexit 1\n`;
  repo.write({ ".git/hooks/post-checkout": hook }, { mode: 0o755 });
  const { stdout, stderr } = await repo.wt("new", "x");
  assert.equal(box.read("calls"), `${stdout.trim()} ${"0".repeat(40)} 1\n`);
  assert.match(stderr, /post-checkout hook failed/);
});

sandboxTest("a checkout that fails leaves no branch and no folder", async (box) => {
  const repo = await box.repo({ ".gitattributes": "*.md filter=broken" });
  await repo.git("config", "filter.broken.smudge", "false");
  await repo.git("config", "filter.broken.required", "true");
  assert.equal((await repo.wtJson("new", "x", { code: 1 })).error.code, "git_failed");
  assert.equal(await repo.git("branch"), "* main");
  assert.ok(!box.has("app.worktrees"));
  assert.deepEqual(repo.list(".git/worktrees"), []);
});

sandboxTest("--base-dir inside the primary keeps the primary clean", async (box) => {
  const repo = await box.repo();
  const task = await repo.newTask("x", "--base-dir", ".trees", "--database", "state/wt.db");
  assert.equal(task.path, `${repo.path}/.trees/x`);
  assert.equal(await repo.git("status", "--short"), "");
  await repo.commit({ "tools/a": "" });
  for (const folder of [".git/trees", "tools"]) {
    await repo.wt("new", "y", "--base-dir", folder, { code: 2 });
  }
});

sandboxTest("what is wrong with the surroundings is named, with a next step", async (box) => {
  const error = async (folder, ...args) => (await folder.wtJson(...args, { code: 1 })).error;
  assert.equal((await error(box, "new")).code, "not_a_repository");
  assert.equal((await error(box, "new", "-C", "nowhere")).code, "missing_folder");
  await box.git("init", "-q", "empty");
  assert.equal((await error(box.at("empty"), "new")).code, "no_commits");
  const repo = await box.repo();
  const unwritable = await error(repo, "new", "--database", "README.md/state.db");
  assert.match(unwritable.hint, /--database "\$\(git rev-parse --git-common-dir\)/);
  box.program("git", "echo git version 2.30.1");
  assert.match((await error(repo, "new")).message, /needs git 2\.39 or later.*2\.30\.1/);
});
