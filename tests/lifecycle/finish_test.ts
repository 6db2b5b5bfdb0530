import assert from "node:assert/strict";
import {
  committed,
  fingerprint,
  lines,
  noticesOf,
  refused,
  withTask,
} from "../support/delivery.ts";
import { javascriptRepo } from "../support/packages.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";
import { openTerminal } from "../support/terminal.ts";

const DELTA = ["M a.txt", "A new/b.txt"];

for (const preview of [false, true]) {
  const how = preview ? "from a preview" : "directly";
  sandboxTest(`finish ${how} commits the delta alone, and retires the task`, async (box) => {
    const { app, task } = await withTask(box);
    await app.write({ "a.txt": lines({ 10: "staged" }), s: "s\n" }).git("add", "-A");
    app.write({ "a.txt": lines({ 10: "staged", 18: "unstaged" }), u: "u\n" });
    if (preview) await app.wt("preview", "work");
    assert.equal((await app.wtJson("finish", "work", "--dry-run")).fromPreview, preview);
    const result = await app.wtJson("finish", "work", "--yes", "-m", "#1 Add $(b)\n\nWhy.");

    assert.equal(
      await app.git("log", "-1", "--format=%H %an %B"),
      `${result.commit} Test #1 Add $(b)\n\nWhy.`,
    );
    assert.deepEqual(await committed(app), DELTA);
    assert.equal(await app.git("show", "HEAD:a.txt"), lines({ 2: "task" }).trimEnd());
    assert.equal(await app.git("show", ":a.txt"), lines({ 2: "task", 10: "staged" }).trimEnd());
    assert.equal(app.read("a.txt"), lines({ 2: "task", 10: "staged", 18: "unstaged" }));
    assert.equal(await app.git("diff-files", "--name-only"), "a.txt");
    assert.equal(await app.git("status", "--porcelain"), "MM a.txt\nA  s\n?? u");
    assert.deepEqual([task.has(), await app.git("branch", "--list", "work")], [false, ""]);
    const status = await app.wtJson("status", "work");
    assert.deepEqual([status.state, status.delivered.commit], ["delivered", result.commit]);
    assert.equal((await app.newTask("later")).read("new/b.txt"), "new\n");
  });
}

/** Puts a commit on origin/main that the primary's main lacks. */
const upstream = "git switch -qc up origin/main; echo up > up; git add up; git commit -qm up; " +
  "git push -q origin up:main; git switch -q main; git branch -qD up";
const local = "echo local > local; git add local; git commit -qm local";
const HISTORIES = {
  "the primary moved on": [local, ":"],
  "the primary rewrote the base": ["git rm -q README.md; git commit -q --amend -m new", ":"],
  "the task merged the primary": [local, "git merge -q --no-edit main"],
  "the task was rebased onto a newer origin": [upstream, "git rebase -q origin/main"],
  "the task merged two lines that have not met": [
    `${upstream}; ${local}`,
    "git merge -q --no-edit main; git merge -q --no-edit origin/main",
  ],
};
for (const [name, [inPrimary, inTask]] of Object.entries(HISTORIES)) {
  sandboxTest(`finish holds only the task's work when ${name}`, async (box) => {
    const { app, task } = await withTask(box);
    await task.commit();
    await app.sh(inPrimary);
    await task.sh(inTask);
    await app.wt("finish", "work", "--yes");
    assert.deepEqual(await committed(app), DELTA);
    assert.equal(await app.git("status", "--porcelain"), "");
  });
}

sandboxTest("finish follows a rename, and refuses a conflicting commit", async (box) => {
  const { app } = await withTask(box);
  await app.commit({ "a.txt": lines({ 2: "main" }) });
  assert.deepEqual((await refused(app, "conflict", "finish", "work", "--yes")).paths, ["a.txt"]);
  await app.sh("git reset -q --hard HEAD^; git mv a.txt z.txt; git commit -qm rename");
  await app.wt("finish", "work", "--yes");
  assert.equal(app.read("z.txt"), lines({ 2: "task" }));
});

sandboxTest("a review holds when the primary merges some of the task's commits", async (box) => {
  const { app, task } = await withTask(box);
  await task.commit();
  await task.write({ rest: "rest\n" }).wt("ready");
  await app.git("merge", "-q", "work");
  await app.wt("finish", "work", "--yes");
  assert.deepEqual(await committed(app), ["A rest"]);
});

sandboxTest("finish asks about another branch and a published task, and rechecks", async (box) => {
  const { app, task } = await withTask(box);
  await task.git("push", "-q", "origin", "work");
  await app.git("switch", "-qc", "side");
  const plan = await app.wtJson("finish", "work", "--dry-run");
  assert.deepEqual(plan.concerns.map(({ code }) => code), ["other_branch", "published"]);
  const terminal = await openTerminal(app);
  const ask = async () => {
    await terminal.run("wt finish work");
    await terminal.waitFor(/started from origin\/main[^]*published as[^]*Deliver to side anyway/);
  };
  const before = await fingerprint(app);
  await ask();
  await terminal.press("Enter");
  await terminal.waitFor(/exit 3/);
  assert.deepEqual(await fingerprint(app), before);

  await ask();
  await app.commit({ meanwhile: "" });
  await terminal.press("y");
  await terminal.waitFor(/HEAD changed[^]*exit 3/);
  await ask();
  task.write({ unseen: "" });
  await terminal.press("y");
  await terminal.waitFor(/work has changed[^]*exit 3/);
  task.remove("unseen");
  await ask();
  await terminal.press("y");
  await terminal.waitFor(/Delivered work to side[^]*exit 0/);
  assert.deepEqual(await committed(app), DELTA);
}, { ignore: !installed("tmux") });

sandboxTest("the commit is signed, with hooks or without, or not made", async (box) => {
  const { app } = await withTask(box);
  box.program("signer", 'cat >/dev/null; printf "\\n[GNUPG:] SIG_CREATED \\n" >&2; echo SIGNED');
  await app.sh("git config commit.gpgsign true; git config gpg.program false");
  const before = await fingerprint(app);
  assert.match((await app.wt("finish", "work", "--yes", { code: 1 })).stderr, /signing key/);
  assert.deepEqual(await fingerprint(app), before);
  await app.sh(`git config extensions.worktreeConfig true; git config gpg.program signer`);
  await app.wt("finish", "work", "--yes");
  assert.match(await app.git("cat-file", "commit", "HEAD"), /gpgsig SIGNED/);

  app.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" }, { mode: 0o755 });
  (await app.newTask("second")).write({ c: "c\n" });
  await app.git("config", "--worktree", "user.name", "Primary");
  await app.wt("finish", "second", "--yes");
  assert.match(await app.git("cat-file", "commit", "HEAD"), /author Primary[^]*gpgsig SIGNED/);
});

sandboxTest("hooks see the commit's files and the task's dependencies, elsewhere", async (box) => {
  const { app, task } = await withTask(box, { ".gitignore": "node_modules/\n.hooks/\n" });
  task.write({ "node_modules/tool": "installed\n" });
  await app.commit({ moved: "on\n" });
  await app.git("config", "core.hooksPath", ".hooks");
  app.write({ "a.txt": lines({ 18: "mine" }) }).write({
    ".hooks/pre-commit": `#!/bin/sh
      { pwd; cat moved node_modules/tool; git status --porcelain; } > ${box.path}/seen
      [ -e ${box.path}/allow ] || { echo lint failed; exit 1; }`,
    ".hooks/commit-msg": '#!/bin/sh\nprintf "\\nTrailer: yes\\n" >> "$1"',
  }, { mode: 0o755 });
  const before = await fingerprint(app);
  assert.match((await app.wt("finish", "work", "--yes", { code: 1 })).stderr, /lint failed/);
  assert.deepEqual(await fingerprint(app), before);

  box.write({ allow: "" });
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  const [folder, ...seen] = box.read("seen").trimEnd().split("\n");
  assert.deepEqual(seen, ["on", "installed", "M  a.txt", "A  new/b.txt"]);
  assert.deepEqual([box.has(folder), task.read("node_modules/tool")], [false, "installed\n"]);
  assert.equal(await app.git("log", "-1", "--format=%B"), "work\n\nTrailer: yes");
  assert.deepEqual(await committed(app), DELTA);
});

sandboxTest("hooks get an install of the commit, and cannot write to the task", async (box) => {
  const app = await javascriptRepo(box, "npm", {
    workspaces: ["shared"],
    dependencies: {},
    scripts: { prepare: "[ ! -e moved ] || echo script >> README.md" },
    files: {
      ".gitignore": "node_modules/\n.env\n*.generated\ntarget/\n",
      ".worktreeinclude": ".env\n",
      "shared/package.json": '{ "name": "shared", "version": "1.0.0" }',
      "shared/index.js": "old\n",
    },
  });
  const task = await app.write({ ".env": "env\n" }).newTask("work");
  task.write({ b: "b\n", "x.generated": "made\n", "target/CACHEDIR.TAG": "" });
  await app.commit({ "shared/index.js": "new\n", moved: "" });
  const hook = `#!/bin/sh -e
    files="node_modules/shared/index.js .env x.generated"; cat $files > ${box.path}/seen
    [ ! -e target ]; echo hook | tee .env x.generated node_modules/.package-lock.json`;
  app.write({ ".git/hooks/pre-commit": hook }, { mode: 0o755 });
  const before = await fingerprint(task);
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  assert.equal(box.read("seen"), "new\nenv\nmade\n");
  assert.deepEqual(await fingerprint(task), before);
  assert.deepEqual(await committed(app), ["A b"]);
}, { ignore: !installed("npm") });

sandboxTest("a hook that goes to its own project does not reach the primary", async (box) => {
  const app = await box.repo();
  const hook = `#!/bin/sh\ncd "$(dirname "$0")/.."; touch ran ${box.path}/ran`;
  await app.write({ "hooks/pre-commit": hook }, { mode: 0o755 }).commit();
  await app.git("config", "core.hooksPath", `${app.path}/hooks`);
  (await app.newTask("work")).write({ b: "b\n" });
  await app.wt("finish", "work", "--yes");
  assert.deepEqual([box.has("ran"), app.has("ran")], [true, false]);
});

sandboxTest("hooks that were installed only in the task run too", async (box) => {
  const { app, task } = await withTask(box);
  await app.git("config", "core.hooksPath", ".husky/_");
  task.write({ ".husky/_/.gitignore": "*" })
    .write({ ".husky/_/pre-commit": "#!/bin/sh\necho lint failed; exit 1" }, { mode: 0o755 });
  assert.match((await app.wt("finish", "work", "--yes", { code: 1 })).stderr, /lint failed/);
});

sandboxTest("a hook's edit makes a new revision, even if it edits at every run", async (box) => {
  const { app, task } = await withTask(box);
  const hook = "#!/bin/sh\necho stamp >> new/b.txt; git add new/b.txt";
  app.write({ ".git/hooks/pre-commit": hook }, { mode: 0o755 });
  const { review } = await task.wtJson("preview");
  const head = await app.git("rev-parse", "HEAD");
  const { stdout } = await app.wt("finish", "--yes", "-m", "Typed", "--json", { code: 1 });
  const { error } = JSON.parse(stdout);
  assert.deepEqual([error.code, error.review], ["stale_isolated", { id: review.id, revision: 2 }]);
  assert.equal(await app.git("rev-parse", "HEAD"), head);
  assert.deepEqual([task.read("new/b.txt"), app.read("new/b.txt")], [
    "new\nstamp\n",
    "new\nstamp\n",
  ]);
  await refused(app, "stale_isolated", "finish", "--yes", "--review", review.id, "--revision", "1");
  await app.wt("finish", "--yes", "--review", review.id, "--revision", "2");
  assert.equal(await app.git("show", "HEAD:new/b.txt"), "new\nstamp");
  assert.equal(await app.git("log", "-1", "--format=%s"), "Typed");
  assert.deepEqual([await app.git("status", "--porcelain"), task.has()], ["", false]);
});

sandboxTest("a failed clean-up keeps the delivery, and can be retried", async (box) => {
  const { app, task } = await withTask(box, { ".worktreeinclude": ".env\n" });
  task.write({ "precious.log": "unknown\n", ".env": "edited\n" });
  const { cleanupBlockers } = await app.wtJson("finish", "work", "--dry-run");
  assert.deepEqual(cleanupBlockers.map(({ paths }) => paths), [["precious.log"]]);
  const { commit, cleanup } = await app.wtJson("finish", "work", "--yes");
  assert.deepEqual([await app.git("rev-parse", "HEAD"), cleanup.code], [commit, "cleanup_pending"]);
  assert.deepEqual(await noticesOf(app), ["cleanup_pending", "unknown_ignored"]);
  await refused(app, "cleanup_pending", "finish", "work", "--yes");
  task.remove("precious.log");
  const { notices, changes } = await app.wtJson("status", "work");
  assert.deepEqual([notices.map(({ code }) => code), changes], [["cleanup_pending"], 0]);
  assert.match((await app.wt("finish", "work", "--yes")).stderr, /not delivered: the edited .env/);
  assert.deepEqual([await app.git("rev-parse", "HEAD"), task.has()], [commit, false]);
});

sandboxTest("clean-up tells delivered files from later ones, in any folder", async (box) => {
  const { app, task } = await withTask(box, { kind: "file\n", "dir/x": "x\n" });
  await task.sh("rm -r kind dir; mkdir kind; echo y > kind/y; echo file > dir");
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  task.write({ "a.txt": "later\n", "kind/later": "", "new/deep/later": "" });
  const { blockers } = await refused(app, "cleanup_pending", "finish", "work", "--yes");
  assert.deepEqual(blockers.flatMap(({ paths }) => paths).sort(), ["a.txt", "kind", "kind", "new"]);
  await task.write({ "a.txt": lines({ 2: "task" }) }).sh("rm -r kind/later new/deep");
  assert.equal(
    (await app.wtJson("finish", "work", "--yes")).cleanup.localBranch.outcome,
    "deleted",
  );
});

sandboxTest("a second finish does not pass later commits off as delivered", async (box) => {
  const { app, task } = await withTask(box);
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  await task.commit({ late: "late\n" });
  const { evidence } = await refused(app, "cleanup_pending", "finish", "work", "--yes");
  assert.match(evidence.join("\n"), /commits made after[^]*wt next work/);
});

sandboxTest("finish asks before it brings back what the primary amended away", async (box) => {
  const { app, task } = await withTask(box);
  await app.commit({ kept: "kept\n", secret: "secret\n" });
  await task.git("merge", "-q", "main");
  const concerns = async () => (await app.wtJson("finish", "work", "--dry-run")).concerns;
  await app.git("commit", "-q", "--amend", "-m", "reworded");
  assert.deepEqual(await concerns(), []);
  await app.sh("git rm -q secret; git commit -q --amend --no-edit");
  const [{ code, paths }] = await concerns();
  assert.deepEqual([code, paths], ["dropped_commits", ["secret"]]);
});

sandboxTest("work inside a submodule that a delivery cannot carry is named", async (box) => {
  const library = await box.repo({}, "library");
  const app = await box.repo();
  await app.git("submodule", "add", "-q", library.path, "lib");
  await app.commit();
  const task = (await app.newTask("work")).write({ "lib/README.md": "edited\n" });
  assert.match((await task.wt("ready", { code: 3 })).stderr, /inside submodules: lib/);
  const tip = await task.at("lib").commit();
  task.write({ "lib/more": "more\n" });
  const { concerns } = await app.wtJson("finish", "work", "--dry-run");
  assert.deepEqual(concerns.map(({ code }) => code), ["left_out", "unpushed_submodule"]);
  assert.deepEqual((await task.wtJson("ready")).concerns, concerns);

  app.write({ ".git/hooks/pre-commit": "#!/bin/sh\ngrep edited lib/README.md" }, { mode: 0o755 });
  const { cleanup } = await app.wtJson("finish", "work", "--yes");
  assert.deepEqual([await app.git("rev-parse", "HEAD:lib"), cleanup.status], [tip, "pending"]);
});

sandboxTest("a changed lockfile comes with the advice to install", async (box) => {
  const { app, task } = await withTask(box);
  await app.commit({ "web/package.json": "{}", "web/package-lock.json": "{}\n" });
  await task.git("merge", "-q", "main");
  task.write({ "web/package-lock.json": "{ }\n" });
  for (const args of [["preview", "work"], ["preview", "--undo"], ["finish", "work", "--yes"]]) {
    assert.match((await app.wt(...args)).stderr, /web\/package-lock.json changed; run `npm ci`/);
  }
});

sandboxTest("retention can be changed, and its end runs the safety checks", async (box) => {
  const { app, task } = await withTask(box);
  const expire = async () => {
    await app.wt("finish", "work", "--retain", "0");
    await app.wt("list");
    await app.settle();
  };
  const { cleanup } = await app.wtJson("finish", "work", "--yes", "--retain", "3d");
  assert.equal(Math.round((Date.parse(cleanup.until) - Date.now()) / 3_600_000), 72);
  await app.wt("finish", "work", "--retain", "manual");
  assert.deepEqual((await app.wtJson("status", "work")).retention, { until: null });
  assert.ok((await noticesOf(app)).includes("retained"));
  task.write({ late: "late\n" });
  await expire();
  assert.ok(task.has("late") && (await noticesOf(app)).includes("cleanup_pending"));
  task.remove("late");
  await expire();
  assert.equal(task.has(), false);
});

sandboxTest("next moves a kept task to the latest HEAD, and loses nothing", async (box) => {
  const { app, task } = await withTask(box);
  const old = await task.commit();
  await app.wt("finish", "work", "--yes", "--retain", "0.1h");
  const head = await app.commit({ "a.txt": lines({ 2: "main" }) });
  task.write({ "a.txt": lines({ 2: "clash" }), "keep.log": "ignored", late: "late\n" });
  await refused(task, "conflict", "next");
  task.write({ "a.txt": lines({ 2: "task", 18: "late" }) });

  assert.equal((await task.wt("next")).stdout, `${task.path}\n`);
  assert.equal(await task.git("rev-parse", "HEAD", "--abbrev-ref", "HEAD"), `${head}\nwork`);
  assert.equal(await task.git("status", "--porcelain"), " M a.txt\n?? late");
  assert.equal(
    task.read("a.txt") + task.read("keep.log"),
    lines({ 2: "main", 18: "late" }) + "ignored",
  );
  assert.notEqual(await app.git("for-each-ref", "--contains", old, "refs/wt"), "");
  assert.deepEqual(await noticesOf(app), []);
  await app.wt("finish", "work", "--yes");
  assert.deepEqual(await committed(app), ["M a.txt", "A late"]);
});

sandboxTest("next brings a retired task back, beside its published branch", async (box) => {
  const app = await box.clone({ ".gitignore": ".env\n", ".worktreeinclude": ".env\n" });
  const task = await app.write({ ".env": "A=1\n" }).newTask("work");
  await task.write({ ".env": "A=2\n", b: "b\n" }).git("push", "-q", "origin", "work");
  await app.wt("finish", "work", "--yes");
  const head = await app.commit({ c: "c\n" });
  const next = await app.wtJson("next", "work");
  assert.deepEqual([next.path, next.state, next.iteration], [task.path, "working", 2]);
  assert.deepEqual([next.branch, await task.git("rev-parse", "HEAD")], ["work-2", head]);
  assert.deepEqual([task.read(".env"), await task.git("status", "--porcelain")], ["A=2\n", ""]);
});

sandboxTest("next follows a submodule that the primary moved, and reruns setup", async (box) => {
  const library = await box.repo({}, "library");
  const app = await box.repo({ "worktree.toml": `setup = "echo ran >> ${box.path}/setups"` });
  await app.git("submodule", "add", "-q", library.path, "lib");
  await app.commit();
  await app.wt("trust", "--yes");
  const task = (await app.newTask("work")).write({ b: "b\n" });
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  await library.commit({ more: "more\n" });
  await app.at("lib").git("pull", "-q", "origin", "main");
  await app.commit();
  await task.wt("next");
  assert.deepEqual([task.has("lib/more"), await task.git("status", "--porcelain")], [true, ""]);
  assert.equal(box.read("setups"), "ran\nran\n");
});

sandboxTest("forgetting a delivered task leaves none of its refs or records", async (box) => {
  const { app } = await withTask(box);
  await app.wt("finish", "work", "--yes");
  await app.settle();
  await app.wt("storage", "forget", "work", "--yes");
  assert.equal(await app.git("for-each-ref", "refs/wt/delivery"), "");
  assert.deepEqual(app.list(".git/wt-state/delivery/tasks"), []);
});

sandboxTest("next says so when it brought a task back and cannot go on", async (box) => {
  const { app, task } = await withTask(box);
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  await task.commit({ "a.txt": lines({ 2: "late" }) });
  await app.wt("retire", "work", "--yes");
  await app.commit({ "a.txt": lines({ 2: "main" }) });
  assert.match((await app.wt("next", "work", { code: 1 })).stderr, /conflict[^]*was restored/);
  assert.equal(task.read("a.txt"), lines({ 2: "late" }));
});

sandboxTest("a refused next leaves a published task on its branch", async (box) => {
  const { app, task } = await withTask(box);
  await task.git("push", "-q", "origin", "work");
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  await app.write({ "x.log": "tracked\n" }).sh("git add -f x.log; git commit -qm log");
  await refused(task.write({ "x.log": "ignored\n" }), "conflict", "next");
});

sandboxTest("the plan names edits that the task hides from git status", async (box) => {
  const { app, task } = await withTask(box);
  await task.git("update-index", "--skip-worktree", "a.txt", "README.md");
  const [{ code, paths }] = (await app.wtJson("finish", "work", "--dry-run")).concerns;
  assert.deepEqual([code, paths], ["hidden_edits", ["a.txt"]]);
});

sandboxTest("next says where the work is when the primary took the delivery back", async (box) => {
  const { app, task } = await withTask(box);
  await app.wt("finish", "work", "--yes", "--retain", "manual");
  await app.git("reset", "-q", "--hard", "HEAD^");
  await task.sh(/`(git cherry-pick.*)`/.exec((await task.wt("next")).stderr)[1]);
  assert.equal(task.read("new/b.txt"), "new\n");
});

sandboxTest("finish does not wait for a server that a hook started", async (box) => {
  const { app } = await withTask(box);
  const hook = `#!/bin/sh\ncd /; sleep 30 & echo $! > ${box.path}/pid`;
  app.write({ ".git/hooks/post-commit": hook }, { mode: 0o755 });
  await app.wt("finish", "work", "--yes");
  assert.doesNotThrow(() => Deno.kill(Number(box.read("pid"))), "the server still runs");
});
