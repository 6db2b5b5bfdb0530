import assert from "node:assert/strict";
import { javascriptRepo, packed, required } from "../support/packages.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";

/** `wt new` on a full pool: the folder, and whether it was spared a full install. */
async function take(repo, name, ...args) {
  const { stdout, stderr } = await repo.wt("new", name, ...args);
  return Object.assign(repo.at(stdout.trim()), { reused: /Reused a prepared/.test(stderr) });
}

for (const manager of ["npm", "pnpm", "yarn", "bun"]) {
  sandboxTest(
    `${manager}: a spare's scripts run only when it is taken, at its path`,
    async (box) => {
      const bin = {
        bin: { left: "cli.js" },
        files: { "cli.js": "#!/usr/bin/env node\nconsole.log(1)" },
      };
      const repo = await javascriptRepo(box, manager, {
        dependencies: { left: await packed(box, "left", bin) },
        scripts: { postinstall: `cp schema client.generated && pwd >> ${box.path}/ran` },
        files: { schema: "v1" },
      });
      assert.equal((await repo.wtJson("pool", "fill")).spares[0].installed, true);
      assert.ok(!box.has("ran"));

      await repo.commit({ schema: "v2" });
      const task = await take(repo, "x");
      await repo.settle();
      assert.ok(task.reused);
      assert.equal(task.read("client.generated"), "v2");
      assert.equal(box.read("ran"), `${task.path}\n`);
      assert.equal(await task.sh("node_modules/.bin/left"), "1");
      assert.equal(await task.git("status", "--short"), "");
      assert.equal(await task.sh("grep -rl /.wt- node_modules || true"), "");
    },
    { pool: true, ignore: !installed(manager) },
  );

  sandboxTest(
    `${manager}: a dependency's install script has run in the new worktree`,
    async (box) => {
      const left = await packed(box, "built", {
        scripts: { postinstall: "echo built > built.txt" },
      });
      const allowed = ["built", `built@${left}`];
      const repo = await javascriptRepo(box, manager, {
        dependencies: { built: left },
        trustedDependencies: ["built"],
        pnpm: { onlyBuiltDependencies: allowed },
      });
      await repo.wt("pool", "fill");
      const task = await take(repo, "x");
      assert.equal(task.read("node_modules/built/built.txt"), "built\n");
      assert.equal(task.reused, manager.endsWith("npm"));
    },
    { pool: true, ignore: !installed(manager) },
  );
}

sandboxTest("a changed lockfile, runtime or node_modules is noticed in a spare", async (box) => {
  const repo = await javascriptRepo(box, "npm");
  await repo.wt("pool", "fill");
  await repo.run(["npm", "install", await packed(box, "left", { version: "2.0.0" })]);
  await repo.commit();
  assert.equal(await required(await take(repo, "lockfile")), "left 2.0.0");

  const [spare] = (await repo.wtJson("pool", "fill")).spares;
  box.at(spare.path).write({ "node_modules/left/index.js": "module.exports = 'tampered'" });
  assert.equal(await required(await take(repo, "tampered")), "left 2.0.0");

  const node = await box.sh("command -v node");
  box.write({ version: "v20" }).program(
    "node",
    `[ "$1" = --version ] && exec cat ${box.path}/version; exec ${node} "$@"`,
  );
  await repo.wt("pool", "fill");
  box.write({ version: "v22" });
  assert.equal((await take(repo, "runtime")).reused, false);
  assert.deepEqual((await repo.wtJson("list")).filter(({ kind }) => kind === "external"), []);

  await repo.wt("pool", "fill");
  assert.ok(!(await take(repo, "bare", "--no-setup")).has("node_modules"));
}, { pool: true });

sandboxTest("without spares the cache serves copies that share nothing", async (box) => {
  const repo = await javascriptRepo(box, "npm", { files: { ".worktreeinclude": ".npmrc" } });
  repo.write({ ".git/info/exclude": ".npmrc", ".npmrc": "fund=false\n" });
  const first = await take(repo, "first");
  first.write({ "node_modules/left/index.js": "module.exports = 'edited'" });
  await repo.settle();
  const { spares, cache } = await repo.wtJson("pool", "status");
  assert.deepEqual([spares, cache.entries, box.list("app.worktrees")], [[], 1, ["first"]]);

  const second = await take(repo, "second");
  assert.deepEqual([second.reused, await required(second)], [true, "left 1.0.0"]);
  assert.equal(second.stat("node_modules/left/index.js").nlink, 1);

  await box.sh("echo 0 | tee home/.cache/wt/dependencies/*/files/node_modules/left/index.js");
  const third = await take(repo, "third");
  assert.deepEqual([third.reused, await required(third)], [false, "left 1.0.0"]);
  await repo.settle();
  assert.equal((await take(repo.write({ ".npmrc": "omit=dev\n" }), "fourth")).reused, false);
  await repo.wt("pool", "drain");
  assert.deepEqual(box.list("home/.cache/wt/dependencies"), []);
});

sandboxTest("a restore uses the cache, unless its changes touch an input", async (box) => {
  const repo = await box.repo({
    ".gitignore": "deps/\n",
    "[deps].lock": "v1",
    "worktree.toml": `install = { run = "mkdir deps; cat *.lock > deps/v", ` +
      `inputs = ["[deps].lock"], outputs = ["deps"] }`,
  });
  await repo.wt("trust", "--yes");
  await repo.wt("pool", "fill");
  const task = await repo.newTask("task");
  const restored = async (changes) => {
    await task.write(changes).wt("discard", "--yes");
    const { stderr } = await repo.wt("restore", "task");
    return [/Reused a prepared/.test(stderr), task.read("deps/v")];
  };
  assert.deepEqual(await restored({ "README.md": "edited", "new.txt": "new" }), [true, "v1"]);
  assert.deepEqual(await restored({ "[deps].lock": "v2" }), [false, "v2"]);
});

sandboxTest("a project's own install is reused only if trusted and movable", async (box) => {
  const repo = await box.repo({ ".gitignore": "deps/\nstray\n", "deps.lock": "v1" });
  const configure = (run) =>
    repo.write({
      "worktree.toml":
        `install = { run = "mkdir deps; ${run}", inputs = ["deps.lock"], outputs = ["deps"] }\nports = ["PORT"]`,
    });
  const isPrepared = async () => (await repo.wtJson("pool", "fill")).spares[0].installed;

  configure("cp deps.lock deps/made");
  assert.equal(await isPrepared(), false);
  await repo.wt("trust", "--yes");
  assert.equal(await isPrepared(), true);
  assert.ok((await take(repo, "same")).reused);
  await repo.settle();
  await repo.commit({ "deps.lock": "v2" });
  assert.equal((await take(repo, "changed")).read("deps/made"), "v2");

  for (
    const run of [
      "pwd > deps/made",
      "ln -s $PWD/deps.lock deps/made",
      "touch stray",
      "rmdir deps",
      "env | grep ^PO.T= > deps/made",
    ]
  ) {
    await repo.settle();
    await configure(run).wt("trust", "--yes");
    assert.equal(await isPrepared(), false, run);
    assert.equal((await take(repo, "unmovable")).reused, false, run);
  }
}, { pool: true });

sandboxTest("a prepared install never costs a tracked or included file", async (box) => {
  const repo = await box.repo({
    ".gitignore": "deps/\n",
    "deps.lock": "v1",
    "worktree.toml":
      'install = { run = "mkdir -p deps; cp deps.lock deps/made", inputs = ["deps.lock"], outputs = ["deps"] }',
  });
  await repo.wt("trust", "--yes");
  await repo.wt("pool", "fill");
  await repo.commit({ "deps.lock": "v2", ".worktreeinclude": "deps/key", "deps/key": "key" });
  assert.deepEqual((await take(repo, "included")).list("deps"), ["key", "made"]);
  await repo.commit({ ".gitignore": "deps/made\n", ".worktreeinclude": "" });
  await repo.wt("pool", "fill");
  await repo.commit({ "deps.lock": "v3" });
  assert.equal(await (await take(repo, "tracked")).git("status", "--short"), "");
}, { pool: true });

sandboxTest("a dependency from git is built in every worktree", async (box) => {
  const manifest = { name: "built", version: "1.0.0", scripts: { prepare: "echo 1 > built.js" } };
  const source = await box.repo({ "package.json": JSON.stringify(manifest) }, "source");
  const repo = await javascriptRepo(box, "npm", {
    dependencies: { built: `git+file://${source.path}` },
  });
  await repo.wt("pool", "fill");
  assert.ok((await take(repo, "x")).has("node_modules/built/built.js"));
}, { pool: true });
