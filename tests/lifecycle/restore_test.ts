import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import {
  beforeGitCall,
  blockersOf,
  branches,
  cloneWithTask,
  collectGarbage,
  describeFolder,
} from "../support/retirement.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";

const FILES = Object.fromEntries(
  ["both", "gone", "unstaged", "assumed", "renamed", "file", "folder/in", "uncached", "mode"]
    .map((path) => [path, `${path}\n`]),
);

const MESS = `
  echo staged >> both; git add both; echo unstaged >> both; printf 'a\\r\\n' >> unstaged
  git update-index --assume-unchanged assumed; echo hidden >> assumed
  rm gone; git mv renamed moved; git rm -q --cached uncached; chmod 700 mode
  rm file; mkdir file; echo x > file/now-a-folder; rm -r folder; ln -s src folder
  echo x > intended; git add -N intended; echo x > added; git add added; rm added
  echo x > ':odd *name
with a break'; mkdir -p local new/deep; echo x > local/db; echo x > new/deep/file
  echo EDIT=1 >> .env; chmod 600 .env; git init -q node_modules/patched`;

sandboxTest("a discard and a restore give back every byte, mode and index entry", async (box) => {
  const { app, task } = await cloneWithTask(box, { ...FILES, "package.json": "{}" });
  await task.commit({ work: "1" });
  await task.sh(MESS);
  const before = await describeFolder(task);
  for (let round = 0; round < 2; round++) {
    await app.wt("discard", "task", "--yes");
    await app.settle();
    assert.deepEqual([box.list("app.worktrees"), await branches(app)], [[], ["main"]]);
    assert.equal((await app.wtJson("status", "task")).state, "discarded");
    await collectGarbage(app);
    assert.equal((await app.wt("restore", "task", "--no-setup")).stdout, `${task.path}\n`);
    assert.deepEqual(await describeFolder(task), before);
  }
});

sandboxTest(
  "local files come back with edits, modes and absences, over the primary's",
  async (box) => {
    const local = { ".env": "a", ".env.gone": "b", ".env.same": "c", "dist/.env": "d" };
    const { app, task } = await cloneWithTask(box, { "package.json": "{}" }, local);
    task.write({ ".env": "edited", "dist/.env": "edited too", ".env.own": "made here" });
    await task.sh("chmod 640 .env; rm .env.gone; ln -s .env .env.link");
    const before = await describeFolder(task);
    const [{ editedFiles }] = (await app.wtJson("retire", "task", "--yes")).results;
    assert.deepEqual(editedFiles.sort(), [".env", ".env.link", ".env.own", "dist/.env"]);
    app.write({ ".env": "today", ".env.same": "today", ".env.new": "new" });

    const { differing } = await app.wtJson("restore", "task", "--no-setup");
    assert.deepEqual(differing.sort(), [".env", ".env.same", "dist/.env"]);
    const { "./.env.new": added, ...entries } = (await describeFolder(task)).entries;
    assert.deepEqual(entries, before.entries);
    assert.match(added, / new$/);

    await app.wt("retire", "task", "--yes");
    await app.wt("restore", "task", "--no-setup", "--fresh-files");
    assert.deepEqual([task.read(".env"), task.read(".env.same")], ["edited", "today"]);
    assert.ok(!task.has(".env.gone"));
  },
);

sandboxTest(
  "local files stay out of git, even once the branch stops ignoring them",
  async (box) => {
    const { app, task } = await cloneWithTask(box, {}, {
      ".env": "first secret",
      ".env.2": "second",
    });
    await task.sh("echo > .gitignore; git commit -qam unignore; git add .env.2");
    await app.wt("discard", "task", "--yes");
    await app.settle();
    await app.run(["git", "cat-file", "-e", await app.git("hash-object", ".env")], { code: 1 });
    assert.doesNotMatch(await app.git("rev-list", "--objects", "--all"), /\.env/);
    await app.wt("restore", "task");
    assert.deepEqual([task.read(".env"), task.read(".env.2")], ["first secret", "second"]);
    await app.wt("retire", "task", "--yes");
  },
);

sandboxTest("what git was told to pass over comes back, and stays out of git", async (box) => {
  const { app, task } = await cloneWithTask(box, {
    ".gitattributes": "*.nb filter=strip\n",
    'odd "name.nb': "code\n",
    "settings": "password=\n",
  });
  await task.sh(`git config filter.strip.clean "sed /^output/d"; git config core.fileMode false
    echo output | tee -a odd*.nb; git add odd*.nb; chmod +x src/a.txt; git push -qu origin task`);
  const roundTrip = async (command) => {
    const before = await describeFolder(task);
    await app.wt(command, "task", "--yes");
    await app.settle();
    assert.deepEqual(box.list("app.worktrees"), []);
    assert.doesNotMatch(await app.git("rev-list", "--objects", "--all"), /\.env/);
    await app.wt("restore", "task");
    assert.deepEqual(await describeFolder(task), before);
  };
  await roundTrip("retire");
  await task.sh(`git update-index --skip-worktree settings; echo password=secret > settings
    echo secret > .env.own; git add -f .env.own`);
  await roundTrip("discard");
  await app.run(["git", "cat-file", "-e", await task.git("hash-object", "settings")], { code: 1 });
  assert.equal(await task.git("rev-parse", "--abbrev-ref", "@{upstream}"), "origin/task");
});

sandboxTest("a discarded task's large files outlast git lfs prune", async (box) => {
  const { app, task } = await cloneWithTask(box);
  await task.sh(`git lfs install --skip-repo; git lfs track '*.bin'; echo large > a.bin
    git add -A; git commit -qm large`);
  await app.wt("discard", "task", "--yes");
  await app.settle();
  await app.git("lfs", "prune", "--recent");
  await app.wt("restore", "task");
  assert.equal(task.read("a.bin"), "large\n");
}, { ignore: !installed("git-lfs") });

sandboxTest("a finished task comes back as delivered", async (box) => {
  const { app, task } = await cloneWithTask(box);
  task.write({ "new/file": "x", "src/a.txt": "two" });
  await app.wt("finish", "task", "--yes", "-m", "Deliver");
  const [{ setAsideBytes, deliveredBytes }] = (await app.wtJson("storage")).projects;
  assert.deepEqual([setAsideBytes, deliveredBytes > 0], [0, true]);
  assert.match((await app.wt("restore", "task")).stderr, /was delivered.*`wt next task`/);
  assert.deepEqual((await app.wtJson("status", "task")).retention, { until: null });
  await app.wt("next", "task");
  assert.equal(await task.git("status", "--porcelain"), "");
});

sandboxTest("a sparse checkout, its settings and other tools' git files come back", async (box) => {
  const { app, task } = await cloneWithTask(box, { "docs/page": "x" });
  await task.sh(`git sparse-checkout set src; git config --worktree user.name Other
    echo note > "$(git rev-parse --git-dir)/other-tool"`);
  await app.wt("retire", "task", "--yes");
  await app.settle();
  assert.deepEqual(box.list("app.worktrees"), []);
  await app.wt("restore", "task");
  assert.deepEqual([task.has("src/a.txt"), task.has("docs")], [true, false]);
  const facts = 'git config user.name; cat "$(git rev-parse --git-dir)/other-tool"; git status -s';
  assert.equal(await task.sh(facts), "Other\nnote");
});

sandboxTest("a restore runs today's setup, and leaves a reused branch name alone", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const head = await task.commit({ work: "1" });
  await app.wt("retire", "task", "--yes");
  await app.git("branch", "-f", "task", "main");
  box.userSettings('setup = "cat .env > ../setup-saw"');
  assert.equal((await app.wtJson("open", "task")).outcome, "restored");
  assert.equal(
    await task.sh("git branch --show-current; git rev-parse HEAD"),
    `task-restored\n${head}`,
  );
  assert.equal(await app.git("rev-parse", "task"), await app.git("rev-parse", "main"));
  assert.equal(box.read("app.worktrees/setup-saw"), "KEY=primary\n");
  assert.deepEqual(await branches(app.origin), ["main"]);
});

sandboxTest(
  "an occupied path or damaged data stops a restore, and the record stays",
  async (box) => {
    const { app, task } = await cloneWithTask(box);
    task.write({ "notes.log": "notes" });
    await app.wt("retire", "task", "--yes", "--set-aside");
    await app.settle();
    const refusal = async () => (await app.wtJson("restore", "task", { code: 3 })).error.code;
    task.write({ theirs: "x" });
    assert.equal(await refusal(), "path_occupied");
    task.remove();
    using database = new DatabaseSync(box.database);
    database.exec("UPDATE savedContents SET bytes = x'00'");
    assert.throws(() => database.exec("UPDATE retirements SET record = ''"), /cannot be changed/);
    assert.equal(await refusal(), "recovery_damaged");
    assert.ok(!task.has());
    await app.wt("restore", "task", "--skip-lost");
    assert.deepEqual([task.read("notes.log"), task.read(".env")], ["notes", "KEY=primary\n"]);
  },
);

sandboxTest("a foreign worktree is still foreign after a restore", async (box) => {
  const { app } = await cloneWithTask(box);
  await app.origin.git("update-ref", "refs/pull/1/head", "main");
  box.userSettings('setup = "touch ../ran"\nteardown = "touch ../ran"');
  const request = await app.newTask("--pr", "1");
  await app.wt("retire", "pr-1", "--yes");
  assert.equal((await app.wtJson("restore", "pr-1")).foreign, true);
  assert.deepEqual([request.has(".env"), request.has("../ran")], [false, false]);
});

function otherFileSystem() {
  try {
    return Deno.statSync("/dev/shm").dev !== Deno.statSync(Deno.env.get("TMPDIR") ?? "/tmp").dev;
  } catch {
    return false;
  }
}

sandboxTest("files are set aside across file systems", async (box) => {
  const elsewhere = Deno.makeTempDirSync({ dir: "/dev/shm", prefix: "wt-test-" });
  box.onCleanUp(() => Deno.removeSync(elsewhere, { recursive: true }));
  const app = await box.clone(FILES);
  const task = await app.newTask("task", "--base-dir", elsewhere);
  await task.sh("mkdir data; echo x > data/file; chmod 600 data/file; ln -s nowhere data/link");
  const before = await describeFolder(task);
  await app.wt("discard", "task", "--yes");
  await app.settle();
  assert.deepEqual(box.list(elsewhere), []);
  await app.wt("restore", "task");
  assert.deepEqual(await describeFolder(task), before);
}, { ignore: !otherFileSystem() });

sandboxTest("a moved repository restores beside its new place", async (box) => {
  const { app, task } = await cloneWithTask(box);
  task.write({ draft: "x" });
  await app.wt("discard", "task", "--yes");
  await app.settle();
  await box.sh("mkdir new; mv app app.worktrees new");
  await box.at("new/app").wt("restore", "task");
  assert.equal(box.read("new/app.worktrees/task/draft"), "x");
});

sandboxTest("a discard killed before its rename is undone", async (box) => {
  const { app, task } = await cloneWithTask(box, { ...FILES, "package.json": "{}" });
  await task.sh(MESS);
  const before = await describeFolder(task);
  await beforeGitCall(box, "*update-ref*", "kill -9 $PPID");
  await app.wt("discard", "task", "--yes", { code: 137 });
  await app.wt("list");
  assert.deepEqual(await describeFolder(task), before);
  assert.deepEqual((await app.wtJson("storage")).projects, []);
});

sandboxTest("a killed restore is completed, and overwrites nothing written since", async (box) => {
  const { app, task } = await cloneWithTask(box, { ...FILES, "package.json": "{}" });
  await task.sh(MESS);
  const before = await describeFolder(task);
  await app.wt("discard", "task", "--yes");
  await app.settle();
  await beforeGitCall(box, '*"read-tree -m"*', "echo half > moved; kill -9 $PPID $$; exit");
  await app.wt("restore", "task", "--no-setup", { code: 137 });
  task.write({ unstaged: "typed meanwhile" });
  const shelf = /Files it replaced: (.*)/.exec((await app.wt("list")).stderr)[1];
  assert.deepEqual(await describeFolder(task), before);
  assert.equal(box.at(shelf).read("unstaged"), "typed meanwhile");
});

sandboxTest("restored files outlast a setup that wipes or overwrites them", async (box) => {
  const { app, task } = await cloneWithTask(box, { "package.json": "{}" }, { "dist/.env": "a" });
  await task.sh("echo edited > dist/.env; git init -q dist/site; echo work > dist/site/page");
  task.write({ "local/db": "rows", "notes.log": "notes" });
  await app.wt("retire", "task", "--yes", "--set-aside");
  box.userSettings('install = false\nsetup = "rm -rf dist; echo > local/db"');
  const { stderr } = await app.wt("restore", "task");
  const shelf = box.at(/changed the restored local\. The saved version is in (.*)/.exec(stderr)[1]);
  assert.deepEqual([shelf.read("local/db"), shelf.has("notes.log")], ["rows", false]);
  assert.deepEqual([task.read("dist/.env"), task.read("dist/site/page")], ["edited\n", "work\n"]);
});

sandboxTest("a second database does not hide a retirement behind an empty one", async (box) => {
  const { app, task } = await cloneWithTask(box);
  const second = ["--database", `${box.path}/second.db`];
  await app.wt("list", ...second);
  task.write({ draft: "x" });
  await app.wt("discard", "task", "--yes");
  await app.wt("retire", "task", "--yes", ...second);
  await app.wt("restore", "task", ...second);
  assert.deepEqual([task.read("draft"), task.read(".env")], ["x", "KEY=primary\n"]);
  assert.equal((await app.wtJson("status", "task")).lifecycle, "active");

  await app.wt("discard", "task", "--yes");
  await app.wt("restore", "task", ...second);
  task.write({ draft: "newer" });
  await app.wt("discard", "task", "--yes", ...second);
  await app.wt("restore", "task");
  assert.equal(task.read("draft"), "newer");
});

sandboxTest("a bare layout with reftable, where git has it, discards and restores", async (box) => {
  const origin = await box.repo(FILES, "origin");
  const env = { GIT_DEFAULT_REF_FORMAT: "reftable" };
  await box.run(["git", "clone", "-q", "--bare", origin.path, "app.git"], { env });
  const app = box.at("app.git");
  const task = await app.newTask("task");
  const amended = await task.commit({ both: "1" });
  await task.sh("git commit -q --amend -m better; echo 2 > both; git commit -qam second");
  await task.git("revert", "-n", "HEAD");
  assert.equal((await blockersOf(app, task, "discard", "task"))[0].code, "operation_in_progress");
  await task.git("revert", "--quit");
  const before = await describeFolder(task);
  await app.wt("discard", "task", "--yes");
  await app.settle();
  assert.deepEqual(task.list(".."), []);
  await collectGarbage(app);
  await app.git("cat-file", "-e", amended);
  await app.wt("restore", "task");
  assert.deepEqual(await describeFolder(task), before);
});
