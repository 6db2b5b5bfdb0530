import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { COMMIT, HAS_CONFIG_HOOKS, refFormatTest, story } from "../support/history.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";

const BOTH = ["post-checkout", "reference-transaction"];

async function activeHooks(folder) {
  const { hooks } = await folder.wtJson("hooks", "status");
  return [...new Set(hooks.filter(({ active }) => active).map(({ event }) => event))].sort();
}

/** Only a hook can see a branch that comes and goes between two wt commands. */
async function isRecording(folder) {
  const name = `probe-${crypto.randomUUID()}`;
  await folder.sh(`git branch ${name}; git branch -qD ${name}`);
  return (await story(folder)).includes(`branch-deleted ${name}`);
}

const fingerprint = (app) =>
  app.sh(`git status --short; find . -type f ! -path './.git/*' ! -path './node_modules/*' |
    sort | xargs cksum; cksum .git/config; [ ! -e .git/hooks ] || cksum .git/hooks/*`);

refFormatTest("the first `wt new` installs the hooks and says so once", async (box) => {
  const app = await box.repo();
  assert.equal((await app.wtJson("hooks", "status")).state, "never-installed");
  assert.match((await app.wt("new", "one")).stderr, /Installed git hooks/);
  const { stdout, stderr } = await app.wt("new", "two");
  assert.doesNotMatch(stderr, /hooks/);
  assert.deepEqual(await activeHooks(app), BOTH);
  assert.ok(await isRecording(app.at(stdout.trim())));
  assert.equal((await app.wtJson("hooks", "status")).method, HAS_CONFIG_HOOKS ? "config" : "files");
});

sandboxTest("a damaged note of the hooks' state is replaced", async (box) => {
  const app = await box.repo();
  await app.wt("hooks", "install");
  app.write({ ".git/wt-state/hooks.json": '{"wan' });
  await app.wt("hooks", "install");
  assert.deepEqual(await activeHooks(app), BOTH);
});

sandboxTest("uninstall leaves things as they were found, and is remembered", async (box) => {
  for (const name of ["usual", "folderless"]) {
    const app = await box.repo({}, name);
    if (name === "folderless") app.remove(".git/hooks");
    const before = await fingerprint(app);
    await app.wt("hooks", "install");
    await app.wt("hooks", "install");
    await app.wt("hooks", "uninstall");
    await app.newTask("task");
    assert.equal(await fingerprint(app), before);
    assert.match((await app.wt("hooks", "status")).stdout, /post-checkout +inactive +uninstalled/);
  }
});

sandboxTest("`wt init` installs the hooks", async (box) => {
  const app = await box.repo();
  assert.match((await app.wt("init")).stderr, /Installed git hooks/);
  assert.ok(await isRecording(app));
});

sandboxTest("hooks.install = false keeps `wt new` from installing", async (box) => {
  const app = await box.repo({ "worktree.toml": "hooks.install = false" });
  await app.newTask("task");
  assert.deepEqual(await activeHooks(app), []);
});

sandboxTest("git works, silently, whatever happens to wt's files", async (box) => {
  const app = await box.repo();
  await app.wt("hooks", "install");
  const state = app.at(".git/wt-state");
  const damages = [
    () => state.sh("ln -sf /dev/full spool/$(cat spool/current)"),
    () => state.remove("spool"),
    () => state.write({ "hooks/record.sh": "if then (" }),
    () => state.remove(),
  ];
  for (const [n, damage] of damages.entries()) {
    await damage();
    const script = `${COMMIT}; git switch -qc b${n}; git worktree add -q ../w${n}; git gc -q`;
    assert.deepEqual(await app.run(["sh", "-ec", script]), { code: 0, stdout: "", stderr: "" });
  }
});

sandboxTest("status and verify notice missing scripts, and doctor mends them", async (box) => {
  const app = await box.repo();
  await app.wt("hooks", "install");
  app.remove(".git/wt-state/hooks");
  assert.match((await app.wt("verify", "--json", { code: 1 })).stdout, /hook_inactive/);
  assert.match((await app.wt("hooks", "status")).stdout, /inactive +wt's scripts are missing/);
  await app.wt("doctor");
  assert.ok(await isRecording(app));
});

sandboxTest("the hooks go on working in a moved repository and in a bare one", async (box) => {
  const app = await box.clone();
  await app.wt("hooks", "install");
  Deno.renameSync(app.path, `${box.path}/it's $moved`);
  assert.ok(await isRecording(box.at("it's $moved")));
  assert.ok(await isRecording(box.at("it's $moved/.git")));
  const task = await app.origin.newTask("task");
  for (const folder of [app.origin, task]) assert.ok(await isRecording(folder));
});

sandboxTest("someone else's hook is kept, and the printed line chains ours", async (box) => {
  const app = await box.repo();
  const own = "#!/bin/sh\necho ran >>../ran\n";
  app.write({ ".git/hooks/reference-transaction": own }, { mode: 0o755 });
  const { stderr } = await app.wt("new", "task");
  assert.equal(app.read(".git/hooks/reference-transaction"), own);
  if (!HAS_CONFIG_HOOKS) {
    assert.deepEqual(await activeHooks(app), ["post-checkout"]);
    app.write({ ".git/hooks/reference-transaction": own + /^ {2}sh .*/m.exec(stderr)[0] });
  }
  assert.deepEqual(await activeHooks(app), BOTH);
  assert.ok(await isRecording(app));
  await app.wt("hooks", "uninstall");
  box.remove("ran");
  assert.equal(await isRecording(app), false);
  assert.ok(box.has("ran"));
});

sandboxTest("a tracked or shared hooks folder is left alone", async (box) => {
  const app = await box.repo({ ".githooks/pre-push": "" });
  box.write({ "shared/pre-push": "" });
  for (const [folder, reason] of [[".githooks", /is tracked/], [`${box.path}/shared`, /outside/]]) {
    await app.git("config", "core.hooksPath", folder);
    const { stdout } = await app.wt("hooks", "install");
    assert.deepEqual(app.list(folder), ["pre-push"]);
    assert.equal(await isRecording(app), HAS_CONFIG_HOOKS);
    if (!HAS_CONFIG_HOOKS) assert.match(stdout, reason);
  }
});

/** Installs a pinned package outside the repository, and puts its programs on PATH. */
async function installTool(box, spec) {
  const registry = new Deno.Command("npm", { args: ["config", "get", "registry"] }).outputSync();
  const flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefix", "tools"];
  const url = new TextDecoder().decode(registry.stdout).trim();
  await box.run(["npm", "install", ...flags, "--registry", url, spec]);
  box.env.PATH = `${box.path}/tools/node_modules/.bin:${box.env.PATH}`;
}

sandboxTest("beside husky, both run in every checkout", async (box) => {
  await installTool(box, "husky@9.1.7");
  const app = await box.repo({
    ".husky/post-checkout": `echo ran >>'${box.path}/ran'\n`,
    "worktree.toml": 'setup = "husky"',
  });
  await app.sh("husky");
  await app.wt("trust", "--yes");
  const before = await fingerprint(app);
  const [first, second] = [await app.newTask("one"), await app.newTask("two")];
  await app.sh("husky");
  for (const folder of [app, first, second]) {
    assert.ok(await isRecording(folder));
    assert.equal(await folder.git("status", "--short"), "");
  }
  await second.sh("git switch -qc other");
  assert.ok(box.has("ran"));
  assert.deepEqual(await story(app, "--kind", "checkout"), ["checkout other"]);
  if (!HAS_CONFIG_HOOKS) {
    const { stdout } = await app.wt("hooks", "status");
    assert.match(stdout, /husky has the slot \(and in 2 more\)\n.* to \.husky\/post-checkout:/);
  }
  await app.wt("hooks", "uninstall");
  assert.equal(await fingerprint(app), before);
  assert.equal(first.has(".husky/_/reference-transaction"), false);
}, { ignore: !installed("npm") });

sandboxTest("beside lefthook, whichever is installed first", async (box) => {
  await installTool(box, "lefthook@2.3.3");
  const settings = "post-checkout:\n  jobs:\n    - run: touch .git/ran\n";
  for (const name of ["before", "after"]) {
    const app = await box.repo({ "lefthook.yml": settings }, name);
    if (name === "before") await app.sh("lefthook install");
    await app.wt("hooks", "install");
    if (name === "after") await app.sh("lefthook install");
    await app.sh("git switch -qc other");
    assert.ok(app.has(".git/ran"));
    assert.ok(await isRecording(app));
    assert.deepEqual(await activeHooks(app), HAS_CONFIG_HOOKS ? BOTH : [BOTH[1]]);
    await app.wt("hooks", "uninstall");
    assert.deepEqual(app.list(".git/hooks").filter((n) => !n.endsWith(".sample")), [BOTH[0]]);
    assert.match(app.read(".git/hooks/post-checkout"), /lefthook/);
  }
}, { ignore: !installed("npm") });

sandboxTest("beside git-lfs, whichever is installed first", async (box) => {
  for (const name of ["before", "after"]) {
    const app = await box.repo({ ".gitattributes": "*.bin filter=lfs -text\n" }, name);
    if (name === "before") await app.sh("git lfs install --local");
    await app.wt("hooks", "install");
    await app.sh("git lfs install --local");
    await app.commit({ "a.bin": "large" });
    assert.match(app.read(".git/hooks/post-checkout"), /git lfs post-checkout/);
    assert.equal((await app.newTask("task")).read("a.bin"), "large");
    assert.ok(await isRecording(app));
  }
}, { ignore: !installed("git-lfs") });

const INCLUDES = { ".gitignore": ".env\n", ".worktreeinclude": ".env\n" };

refFormatTest(
  "hooks.provision copies files and runs nothing, even with a locked database",
  async (box) => {
    const app = await box.repo(INCLUDES);
    await app.write({ ".env": "SECRET=1" }).wt("hooks", "install");
    await app.git("worktree", "add", "-q", "../before");
    assert.equal(box.has("before/.env"), false);

    app.write({ "worktree.toml": `setup = "touch '${box.path}/ran'"\n[hooks]\nprovision = true` });
    await app.wt("trust", "--yes");
    const database = new DatabaseSync(box.database);
    database.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
    const { stderr } = await app.run(["git", "worktree", "add", "-q", "../after"]);
    database.close();
    assert.equal(stderr, "wt: copied .env\n");
    assert.equal(box.read("after/.env"), "SECRET=1");
    assert.equal(box.has("ran"), false);
  },
);

sandboxTest("hooks.provision follows the project that git was run in", async (box) => {
  const app = await box.repo({ ...INCLUDES, "web/worktree.toml": "hooks.provision = true" });
  await app.write({ "web/.env": "SECRET=1" }).wt("hooks", "install");
  await app.at("web").git("worktree", "add", "-q", "../../inside");
  assert.equal(box.read("inside/web/.env"), "SECRET=1");
});

sandboxTest("only a plain `git worktree add` with provisioning on starts wt", async (box) => {
  const app = await box.repo(INCLUDES);
  await app.wt("hooks", "install");
  app.write({ ".git/wt-state/hooks/wt": `#!/bin/sh\ntouch '${box.path}/started'` });
  await app.git("worktree", "add", "-q", "../off");
  app.write({ "worktree.toml": "hooks.provision = true" });
  await (await app.newTask("own")).sh(`${COMMIT}; git switch -qc other; git rebase -q main`);
  assert.equal(box.has("started"), false);
  await app.git("worktree", "add", "-q", "../on");
  assert.ok(box.has("started"));
});

sandboxTest("provisioning is passed over in silence once wt has been removed", async (box) => {
  const app = await box.repo({ ...INCLUDES, "worktree.toml": "hooks.provision = true" });
  await app.write({ ".env": "SECRET=1" }).wt("hooks", "install");
  const launcher = ".git/wt-state/hooks/wt";
  app.write({ [launcher]: app.read(launcher).replace(/(?<=-e '?)\//g, "/removed/") });
  assert.equal((await app.run(["git", "worktree", "add", "-q", "../plain"])).stderr, "");
  assert.equal(box.has("plain/.env"), false);
});
