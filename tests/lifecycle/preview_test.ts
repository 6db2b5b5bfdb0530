import assert from "node:assert/strict";
import { committed, fingerprint, lines, refused, withTask } from "../support/delivery.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";

/** Previews, runs `check`, undoes, and asserts that nothing is left of it. */
async function roundTrip(app, check) {
  const before = await fingerprint(app);
  await app.wt("preview", "work");
  await check();
  await app.wt("preview", "--undo");
  assert.deepEqual(await fingerprint(app), before);
}

sandboxTest("a preview goes in around the user's work, and comes out exactly", async (box) => {
  const { app, task } = await withTask(box, { "gone/deep/x": "x", "kind": "file", "dir/y": "y" });
  await task.sh(
    "rm -r gone kind dir; mkdir kind; echo z > kind/z; ln -s a.txt dir; chmod +x a.txt",
  );
  await app.write({ "a.txt": lines({ 10: "staged" }) }).git("add", "a.txt");
  app.write({ "a.txt": lines({ 10: "staged", 18: "unstaged" }), "notes": "mine", "x.log": "log" });
  await app.sh("chmod 600 a.txt gone/deep/x; chmod 750 gone/deep; mkdir new dir/empty");
  const index = await app.sh("cksum .git/index");
  await roundTrip(app, async () => {
    assert.equal(app.read("a.txt"), lines({ 2: "task", 10: "staged", 18: "unstaged" }));
    assert.equal(app.stat("a.txt").mode & 0o777, 0o700);
    assert.deepEqual([app.has("gone"), app.read("kind/z")], [false, "z\n"]);
    assert.equal(await app.sh("cksum .git/index"), index);
    assert.equal((await app.wtJson("status", "work")).state, "previewing");
    await app.sh("git cat-file -e $(git hash-object a.txt)", { code: 1 });
    await app.wt("preview", "work");
  });
});

sandboxTest("an overlap of any kind stops a preview before any write", async (box) => {
  const { app, task } = await withTask(box);
  task.write({ "build.log": "tracked now", "empty": "text", "place": "a file" });
  await task.git("add", "-f", "build.log");
  app.write({
    "a.txt": lines({ 2: "mine" }),
    "build.log": "secret",
    "empty": "",
    "place/x.log": "",
  });
  await app.sh("mkdir ../outside; ln -s ../outside new");
  const { paths } = await refused(app, "conflict", "preview", "work");
  assert.deepEqual(paths, ["a.txt", "build.log", "empty", "new", "place/x.log"]);
  await refused(app, "conflict", "finish", "work", "--yes");
  await app.sh("git cat-file -e $(git hash-object build.log)", { code: 1 });
  assert.equal((await app.wtJson("status", "work")).state, "working");
});

sandboxTest("a file that the user keeps but no longer tracks is not deleted", async (box) => {
  const { app, task } = await withTask(box);
  task.remove("README.md");
  await app.git("rm", "--cached", "README.md");
  assert.deepEqual((await refused(app, "conflict", "preview", "work")).paths, ["README.md"]);
});

sandboxTest("one preview at a time, and it keeps its worktree", async (box) => {
  const { app } = await withTask(box);
  (await app.newTask("other")).write({ other: "other\n" });
  const before = await fingerprint(app);
  const results = await Promise.all(
    ["work", "other"].map((n) => app.wt("preview", n, { code: "any" })),
  );
  assert.deepEqual(results.map(({ code }) => code).sort(), [0, 3]);
  const [holder, waiting] = results[0].code === 0 ? ["work", "other"] : ["other", "work"];
  const error = await refused(app, "project_acceptance_busy", "finish", waiting, "--yes");
  assert.equal(error.holder, holder);
  await refused(app, "previewing", "retire", holder, "--yes");
  await app.wt("discard", holder, "--yes");
  assert.deepEqual(await fingerprint(app), before);
  assert.equal((await app.wtJson("status", holder)).state, "discarded");
  await app.wt("preview", waiting);
});

sandboxTest("a preview outlives gc, the database, its worktree and a move", async (box) => {
  const { app, task } = await withTask(box);
  app.write({ "a.txt": lines({ 10: "mine" }) });
  await app.wt("preview", "work");
  app.write({ "a.txt": lines({ 2: "task", 10: "mine", 18: "later" }) });
  task.remove();
  await app.sh("git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now");
  await box.sh("mv app moved; rm -r home/.local/state");
  const moved = box.at("moved");
  await moved.wt("preview", "--undo");
  assert.equal(moved.read("a.txt"), lines({ 10: "mine", 18: "later" }));
  assert.equal(moved.has("new"), false);
});

sandboxTest("line endings and hidden edits survive", async (box) => {
  const { app } = await withTask(box);
  await app.git("config", "core.autocrlf", "true");
  app.write({ "a.txt": lines({ 10: "hidden\r" }) });
  await app.git("update-index", "--assume-unchanged", "a.txt");
  const merged = lines({ 2: "task", 10: "hidden" }).replaceAll("\n", "\r\n");
  await roundTrip(app, () => assert.equal(app.read("a.txt"), merged));
  await app.wt("finish", "work", "--yes");
  assert.equal(await app.git("ls-files", "-v", "a.txt"), "h a.txt");
  assert.equal(await app.git("show", "HEAD:a.txt"), lines({ 2: "task" }).trimEnd());
});

sandboxTest("a sparse primary stays sparse", async (box) => {
  const { app, task } = await withTask(box, { "far/x": "x\n", "far/y": "y\n" });
  task.write({ "far/x": "changed\n" }).remove("far/y");
  await app.git("sparse-checkout", "set", "--sparse-index", "new");
  await roundTrip(app, () => assert.deepEqual([app.has("far"), app.has("new")], [false, true]));
  await app.wt("finish", "work", "--yes");
  assert.deepEqual(await committed(app), ["M a.txt", "M far/x", "D far/y", "A new/b.txt"]);
  assert.deepEqual([await app.git("status", "--porcelain"), app.has("far")], ["", false]);
});

sandboxTest("LFS files arrive as content and are committed as pointers", async (box) => {
  const app = await box.repo();
  await app.sh("git lfs install --local; git lfs track '*.bin'");
  await app.commit({ "old.bin": "old" });
  const task = (await app.newTask("work")).write({ "old.bin": "changed", "new.bin": "new" });
  await task.write({ "art/first.psd": "picture" }).git("lfs", "track", "*.psd");
  await roundTrip(app, () => assert.equal(app.read("old.bin") + app.read("new.bin"), "changednew"));
  await app.wt("finish", "work", "--yes");
  assert.match(await app.git("show", "HEAD:new.bin"), /^version https/);
  assert.equal(app.read("art/first.psd"), "picture");
  assert.deepEqual([app.read("new.bin"), await app.git("status", "--porcelain")], ["new", ""]);
}, { ignore: !installed("git-lfs") });

sandboxTest("a submodule's pointer is delivered, and its folder left alone", async (box) => {
  const library = await box.repo({}, "library");
  const app = await box.repo();
  await app.git("submodule", "add", "-q", library.path, "lib");
  await app.commit();
  const task = await app.newTask("work");
  const tip = await library.commit({ more: "more\n" });
  await task.at("lib").git("pull", "-q", "origin", "main");
  await roundTrip(app, () => assert.equal(app.has("lib/more"), false));
  assert.match((await app.wt("finish", "work", "--yes")).stderr, /git submodule update/);
  assert.equal(await app.git("rev-parse", "HEAD:lib", ":lib"), `${tip}\n${tip}`);
});

sandboxTest("a primary that is busy, on no branch or absent is refused", async (box) => {
  const { app } = await withTask(box);
  app.write({ ".git/index.lock": "" });
  await refused(app, "index_locked", "preview", "work");
  app.remove(".git/index.lock");
  await app.git("bisect", "start");
  await refused(app, "operation_in_progress", "preview", "work");
  await app.sh("git bisect reset; git switch -q --detach");
  await refused(app, "detached_head", "finish", "work", "--yes");

  const bare = app.origin;
  const task = (await bare.newTask("bare")).write({ b: "b\n" });
  await refused(task, "no_primary", "preview");
  await bare.git("worktree", "add", "-q", "../main", "main");
  await task.wt("preview");
  await bare.wt("finish", "--yes");
  assert.deepEqual(await committed(box.at("main")), ["A b"]);
  assert.equal(await box.at("main").git("status", "--porcelain"), "");
});

sandboxTest("a rename that changes only case goes in and out", async (box) => {
  const { app, task } = await withTask(box);
  await task.git("mv", "README.md", "Readme.md");
  await roundTrip(app, () => assert.ok(app.list().includes("Readme.md")));
});

sandboxTest("a name that is not UTF-8 is refused, not dropped", async (box) => {
  const { app, task } = await withTask(box);
  await task.sh("echo x > \"$(printf 'caf\\351')\"");
  await refused(app, "unsupported_path", "finish", "work", "--yes");
}, { ignore: Deno.build.os === "darwin" });

sandboxTest("what a clean filter hides from git is copied before it is replaced", async (box) => {
  const { app } = await withTask(box, { ".gitattributes": "a.txt filter=strip\n" });
  await app.git("config", "filter.strip.clean", "grep -v output");
  assert.doesNotMatch((await app.wt("preview", "work")).stderr, /filter/);
  await app.wt("preview", "--undo");
  app.write({ "a.txt": `${lines()}output\n` });
  const { stderr } = await app.wt("finish", "work", "--yes");
  assert.equal(box.read(`${/Copies are in (.*)/.exec(stderr)[1]}/a.txt`), `${lines()}output\n`);
});

sandboxTest("an undo writes merged files by the attributes that it brings back", async (box) => {
  const { app, task } = await withTask(box);
  await task.write({ ".gitattributes": "* text eol=crlf\n" }).wt("preview");
  await app.write({ "a.txt": app.read("a.txt").replace("line 18", "mine") }).wt(
    "preview",
    "--undo",
  );
  assert.equal(app.read("a.txt"), lines({ 18: "mine" }));
});
