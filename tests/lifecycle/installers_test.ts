import assert from "node:assert/strict";
import { javascriptRepo, packed, required } from "../support/packages.ts";
import { installed, sandboxTest } from "../support/sandbox.ts";

const changes = (task) => task.git("status", "--short");

for (const manager of ["npm", "pnpm", "yarn", "bun"]) {
  sandboxTest(`${manager} installs frozen, or without writing a lockfile`, async (box) => {
    const repo = await javascriptRepo(box, manager);
    const locked = await repo.newTask("locked");
    assert.equal(await required(locked), "left 1.0.0");
    assert.equal(await changes(locked), "");
    assert.equal(locked.stat("node_modules/left/index.js").nlink, 1);

    const dependencies = { left: await packed(box, "left"), right: await packed(box, "right") };
    await repo.commit({ "package.json": JSON.stringify({ name: "app", dependencies }) });
    assert.equal((await repo.wtJson("new", "stale", { code: 1 })).error.code, "install_failed");

    const packageManager = `${manager}@${await box.sh(`${manager} --version`)}`;
    await repo.git("rm", "-q", "*lock*", ".gitignore");
    await repo.commit({ "package.json": JSON.stringify({ packageManager, dependencies }) });
    const { stdout, stderr } = await repo.wt("new", "unlocked");
    assert.match(stderr, new RegExp(`Running ${manager} install`));
    assert.equal(await required(box.at(stdout.trim()), "right"), "right 1.0.0");
    assert.equal(await changes(box.at(stdout.trim())), "");
  }, { ignore: !installed(manager) });
}

sandboxTest("a workspace member is installed from the workspace's root", async (box) => {
  const left = (await packed(box, "left")).replace("file:", "file:../../");
  const member = { name: "web", dependencies: { left } };
  const repo = await javascriptRepo(box, "npm", {
    workspaces: ["apps/*"],
    dependencies: {},
    files: { "apps/web/package.json": JSON.stringify(member), "apps/web/worktree.toml": "" },
  });
  const web = await repo.at("apps/web").newTask("x");
  assert.equal(await required(web), "left 1.0.0");
  assert.equal(Deno.realPathSync(`${web.path}/../../node_modules/web`), web.path);
});

sandboxTest(
  "a missing package manager leaves a broken worktree that can be retried",
  async (box) => {
    const repo = await box.repo({ "package.json": "{}", "bunfig.toml": "" });
    const only = await box.sh(
      'mkdir only; for p in git sh nice find cp dirname readlink; do ln -s "$(command -v $p)" only; done; echo $PWD/only',
    );
    const { error } = await repo.wtJson("new", "x", { code: 1, env: { PATH: only } });
    assert.match(error.message, /needs bun/);
    assert.match(box.read(error.log), /needs bun/);
    assert.equal((await repo.wtJson("status", "x")).state, "broken");
    box.program("bun", "exit 0");
    assert.equal((await repo.wtJson("setup", "x")).state, "working");
  },
);

sandboxTest("deno installs a workspace", async (box) => {
  box.program("deno", `exec '${Deno.execPath()}' "$@"`);
  const repo = await box.repo({
    "deno.json": JSON.stringify({ workspace: ["lib"], nodeModulesDir: "auto" }),
    "package.json": JSON.stringify({ dependencies: { lib: "workspace:*" } }),
    "lib/package.json": JSON.stringify({ name: "lib", version: "1.0.0" }),
  });
  const task = await repo.newTask("x");
  assert.ok(task.has("node_modules/lib/package.json"));
  assert.equal(await changes(task), "");
});

sandboxTest("go downloads modules from a local proxy", async (box) => {
  const module = "example.invalid/left";
  box.write({
    [`${module}@v1.0.0/go.mod`]: `module ${module}\n`,
    [`proxy/${module}/@v/v1.0.0.mod`]: `module ${module}\n`,
    [`proxy/${module}/@v/v1.0.0.info`]: '{"Version":"v1.0.0"}',
  });
  await box.sh(
    `python3 -c 'import sys, zipfile; zipfile.ZipFile(sys.argv[1], "w").write(sys.argv[2])' \\
    proxy/${module}/@v/v1.0.0.zip ${module}@v1.0.0/go.mod`,
  );
  Object.assign(box.env, {
    GOPROXY: `file://${box.path}/proxy`,
    GOSUMDB: "off",
    GOTOOLCHAIN: "local",
  });
  const repo = await box.repo({ "go.mod": `module app\n\ngo 1.21\n\nrequire ${module} v1.0.0\n` });
  const task = await repo.newTask("x");
  assert.ok(box.has(`home/go/pkg/mod/${module}@v1.0.0/go.mod`));
  assert.equal(await changes(task), "");
}, { ignore: !installed("go") });

sandboxTest("cargo fetches a git dependency, and leaves no new lockfile", async (box) => {
  const crate = (name, rest = "") => ({
    "Cargo.toml": `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n${rest}`,
    "src/lib.rs": "",
  });
  const left = await box.repo(crate("left"), "left");
  const repo = await box.repo(
    crate("app", `[dependencies]\nleft = { git = "file://${left.path}" }`),
  );
  const task = await repo.newTask("x");
  assert.match(box.list("home/.cargo/git/db").join(), /^left-/);
  assert.equal(await changes(task), "");
  await repo.run(["cargo", "generate-lockfile"]);
  await repo.commit();
  assert.match(
    box.read(`${await (await repo.newTask("y")).git("rev-parse", "--git-dir")}/wt-setup.log`),
    /cargo fetch --locked/,
  );
}, { ignore: !installed("cargo") });

sandboxTest("uv makes an environment of the worktree's own", async (box) => {
  box.write({
    "wheel/left.py": "",
    "wheel/left-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: left\nVersion: 1.0\n",
    "wheel/left-1.0.dist-info/WHEEL":
      "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "wheel/left-1.0.dist-info/RECORD": "",
  });
  await box.at("wheel").sh("python3 -m zipfile -c ../left-1.0-py3-none-any.whl *");
  box.env.UV_OFFLINE = "1";
  const repo = await box.repo({
    "pyproject.toml": `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.8"
dependencies = ["left @ file://${box.path}/left-1.0-py3-none-any.whl"]\n[tool.uv]\npackage = false\n`,
  });
  const check = async (task) => {
    const file = await task.sh(".venv/bin/python -Bc 'import left; print(left.__file__)'");
    assert.ok(file.startsWith(`${task.path}/.venv/`), file);
    assert.equal(await changes(task), "");
  };
  await check(await repo.newTask("unlocked"));
  await repo.run(["uv", "lock"]);
  await repo.commit();
  await check(await repo.newTask("locked"));
}, { ignore: !installed("uv") });

sandboxTest("an edit made while a later install runs is kept", async (box) => {
  const repo = await box.repo({ "package.json": "{}", "pnpm-lock.yaml": "locked" });
  box.program("pnpm", "[ $1 = --version ] || { mkdir -p node_modules; echo >> package.json; }");
  const task = await repo.newTask("x");
  assert.equal(task.read("package.json"), "{}");
  await task.wt("setup", "--force");
  assert.equal(task.read("package.json"), "{}\n");
});

sandboxTest("a dependency beside the repository gets the link that it needs", async (box) => {
  box.write({ "sibling/Cargo.toml": '[package]\nname = "sibling"', "sibling/src/lib.rs": "" });
  const repo = await box.repo({
    "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nsibling = { path = "../sibling" }',
    "src/lib.rs": "",
  });
  const { error } = await repo.wtJson("new", "x", { code: 1 });
  await box.sh(/`(ln -s .*?)`/.exec(error.hint)[1]);
  await repo.wt("setup", "x");
}, { ignore: !installed("cargo") });
