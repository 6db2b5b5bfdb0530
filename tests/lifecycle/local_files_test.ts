import assert from "node:assert/strict";
import { sandboxTest } from "../support/sandbox.ts";

sandboxTest("included files are copied with modes and links, ignored ones only", async (box) => {
  const repo = await box.repo({
    ".gitignore": ".env*\nkeys/\nnode_modules/\n*.log\ntarget/\n",
    ".worktreeinclude": ".env*\nkeys/\nnotes.txt\nREADME.md\n!.env.old\n",
    "Cargo.toml": "",
    "worktree.toml": "install = false",
  });
  repo.write({ ".env": "A=1", "keys/:odd *\nname": "k" }, { mode: 0o600 }).write({
    "api/.env": "B=2",
    ".env.old": "old",
    "notes.txt": "not ignored",
    "other.log": "not included",
    "node_modules/pkg/.env": "dependency",
    "target/debug/.env": "build output",
  });
  await repo.sh("chmod 700 keys; ln -s .env .env.link; ln -s missing .env.dangling");

  const { stdout, stderr } = await repo.wt("new", "x");
  const task = box.at(stdout.trim());
  const files = await task.git("ls-files", "--others", "-z");
  assert.deepEqual(files.split("\0"), [
    ".env",
    ".env.dangling",
    ".env.link",
    "api/.env",
    "keys/:odd *\nname",
    "",
  ]);
  assert.equal(task.stat(".env").mode & 0o777, 0o600);
  assert.equal(task.stat("keys").mode & 0o777, 0o700);
  assert.equal(Deno.readLinkSync(`${task.path}/.env.link`), ".env");
  assert.notEqual(task.stat(".env").ino, repo.stat(".env").ino);
  assert.match(stderr, /Copied \.env, /);
  assert.match(stderr, /Skipped notes\.txt: git does not ignore it/);
});

sandboxTest(
  "a branch cannot have a secret written over it, through it or unignored",
  async (box) => {
    const repo = await box.repo({ ".gitignore": "*.key\n", ".worktreeinclude": "*.key\n" });
    await repo.git("switch", "-qc", "other");
    await box.sh("mkdir outside; ln -s $PWD/outside app/through");
    await repo.write({ "tracked.key": "theirs" }).git("add", "-f", "tracked.key");
    await repo.commit({ ".gitignore": "*.key\n!exposed.key\n" });
    await repo.git("switch", "-q", "main");
    repo.write({ "tracked.key": "mine", "through/a.key": "mine", "exposed.key": "mine" });

    const { files, path } = await repo.wtJson("new", "--base", "other");
    assert.deepEqual(files.copied, []);
    assert.deepEqual(Object.fromEntries(files.skipped.map(({ path, reason }) => [path, reason])), {
      "through/a.key": "through is a link or a file here",
      "exposed.key": "git would not ignore it on this branch",
      "tracked.key": "it already exists",
    });
    assert.equal(box.at(path).read("tracked.key"), "theirs");
    assert.deepEqual(box.list("outside"), []);
  },
);

sandboxTest(
  "a line that can match nothing is named, and a BOM or CRLF is harmless",
  async (box) => {
    const lines = [
      "\ufeff.env  ",
      "",
      "# note",
      "  a",
      "b\t",
      "c # why",
      "./d",
      "e\\f",
      "node_modules/x",
      "keys/",
      "!keys/old",
    ];
    const repo = await box.repo({ ".gitignore": ".env\n", ".worktreeinclude": lines.join("\r\n") });
    const { stdout, stderr } = await repo.write({ ".env": "A=1" }).wt("new", "x");
    assert.equal(box.at(stdout.trim()).read(".env"), "A=1");
    const named = [...stderr.matchAll(/\.worktreeinclude: line (\d+)/g)].map(([, line]) => +line);
    assert.deepEqual(named, [4, 5, 6, 7, 8, 9, 11]);

    repo.write({ ".worktreeinclude": new Uint8Array([0xff, 0xfe, 0x2e, 0, 0x65, 0]) });
    const { error } = await repo.wtJson("new", "y", { code: 1 });
    assert.match(error.evidence[0], /UTF-16/);
    assert.ok(!box.has("app.worktrees/y"));
  },
);

sandboxTest("link folders are symlinks that leave the worktree clean", async (box) => {
  const repo = await box.repo({
    ".gitignore": "models/\n",
    "worktree.toml": 'link = [".cache/models/", "absent", "src"]',
    "src/a": "tracked",
  });
  const { files, path } = await repo.write({ ".cache/models/big": "1" }).wtJson("new", "x");
  const task = box.at(path);
  assert.deepEqual(files.linked, [".cache/models"]);
  assert.deepEqual(files.skipped.map(({ path }) => path), ["absent", "src"]);
  assert.equal(Deno.readLinkSync(`${path}/.cache/models`), `${repo.path}/.cache/models`);
  assert.equal(await task.git("status", "--short"), "");
});

sandboxTest("setup adds newly included files, and keeps edits and deletions", async (box) => {
  const repo = await box.repo({ ".gitignore": "*.env\n", ".worktreeinclude": "*.env\n" });
  const task = await repo.write({ "edited.env": "1", "deleted.env": "1" }).newTask("x");
  task.write({ "edited.env": "mine" }).remove("deleted.env");
  repo.write({ "new.env": "2" });
  assert.deepEqual((await task.wtJson("setup")).files.copied, ["new.env"]);
  assert.equal(task.read("edited.env"), "mine");
  assert.ok(!task.has("deleted.env"));
});

sandboxTest("each project of a monorepo has its own settings and files", async (box) => {
  const project = (name) => ({
    [`apps/${name}/worktree.toml`]: `branch_prefix = "${name}/"\nsetup = "pwd >> ran.log"`,
    [`apps/${name}/.worktreeinclude`]: ".env\n/top.log\n",
    [`apps/${name}/src/a`]: "a",
  });
  const repo = await box.repo({
    ".gitignore": ".env\n*.log\n",
    ...project("web"),
    ...project("api"),
  });
  const secrets = [".env", "apps/api/.env", "apps/web/.env", "apps/web/src/.env"];
  for (const name of [...secrets, "apps/web/top.log", "apps/web/src/top.log"]) {
    repo.write({ [name]: "1" });
  }
  await repo.at("apps/web").wt("trust", "--yes");

  const made = await repo.at("apps/web/src").wtJson("new", "x");
  const web = box.at("app.worktrees/x/apps/web");
  assert.deepEqual([made.branch, made.path], ["web/x", web.path]);
  assert.deepEqual(made.files.copied, ["apps/web/.env", "apps/web/src/.env", "apps/web/top.log"]);
  await repo.at("apps/api").wt("setup", "x", "--force");
  assert.equal(web.read("ran.log"), `${web.path}\n${web.path}\n`);
  assert.equal((await repo.wt("path", "x")).stdout, `${web.path}\n`);
  assert.equal((await repo.at("apps/api").wtJson("new", "y")).state, "needs-setup");
  const unborn = repo.write({ "apps/new/worktree.toml": "" }).at("apps/new");
  assert.equal((await unborn.wtJson("new", "z", { code: 1 })).error.code, "project_missing");
});
