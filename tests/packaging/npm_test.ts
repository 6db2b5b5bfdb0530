import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import { installed, ROOT, sandboxTest } from "../support/sandbox.ts";
import { assertPrintsVersion, assertWorks, copySource, hide } from "./support.ts";

const needsNpm = { ignore: !installed("npm") };

/** Gives npm a global prefix inside the sandbox, on a machine without Deno. */
function useOwnPrefix(box) {
  const prefix = box.at("npm prefix #1");
  Object.assign(box.env, {
    npm_config_prefix: prefix.path,
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  });
  hide(box, "deno");
  return prefix;
}

sandboxTest("the npm tarball gives a wt that needs neither Deno nor Node", async (box, t) => {
  const prefix = useOwnPrefix(box);
  const source = await copySource(box);
  await source.run(["npm", "pack", "--pack-destination", box.path]);
  assert.equal(await source.git("status", "--porcelain"), "");
  assert(!source.has("node_modules"));
  source.remove();

  const tarball = box.at(`${manifest.name}-${manifest.version}.tgz`).path;
  await box.run(["npm", "install", "-g", "--ignore-scripts", tarball]);
  const project = box.at("project").write({ "package.json": "{}" });
  await project.run(["npm", "install", "--ignore-scripts", tarball]);
  hide(box, "node", "npm");
  const wt = prefix.at("bin/wt").path;

  await t.step("it works in a project that has Deno settings", () => assertWorks(box, wt));

  await t.step("it starts without any other program", async () => {
    await assertPrintsVersion(box, [wt], { env: { PATH: "/nowhere" } });
  });

  await t.step("it keeps its process id, arguments and environment", async () => {
    const script = 'printf "%s|" "$PPID" "$file" "$bin" "$@"';
    const child = box.at("app").start(
      [wt, "exec", "add-search", "--", "sh", "-c", script, "sh", "a  b", "", "*"],
      { env: { file: "mine", bin: "too" } },
    );
    assert.equal((await child.done).stdout, `${child.pid}|mine|too|a  b||*|`);
  });

  await t.step("it works through links of other names", async () => {
    Deno.mkdirSync(box.at("other/bin").path, { recursive: true });
    Deno.symlinkSync(wt, box.at("other/bin/-first link").path);
    Deno.symlinkSync("../other/bin/-first link", box.at("bin/second").path);
    Deno.symlinkSync(prefix.at("bin").path, box.at("other/linked").path);
    await assertPrintsVersion(box, [box.at("other/bin/-first link").path]);
    await assertPrintsVersion(box, ["/bin/sh", "-c", 'second "$0"']);
    await assertPrintsVersion(box, [box.at("other/linked/wt").path]);
    await assertPrintsVersion(box.at("bin"), ["/bin/sh", "second"], { env: { CDPATH: "/" } });
  });

  await t.step("a copy finds the package beside itself or through PATH", async () => {
    const [near, far] = [prefix.at("bin/near").path, box.at("bin/far").path];
    for (const copy of [near, far]) Deno.copyFileSync(wt, copy);
    await assertPrintsVersion(box, [near]);
    await assertPrintsVersion(box, [far], { env: { PATH: `/nowhere:${prefix.at("bin").path}` } });
    const { stderr } = await box.run([far], { env: { PATH: "/nowhere" }, code: 1 });
    assert.match(stderr, /cannot find the wt package\nnext: .*ln -s/);
  });

  await t.step("it works as a project's own dependency", async () => {
    await assertPrintsVersion(project, [project.at("node_modules/.bin/wt").path]);
  });

  await t.step("it says so when npm left out the runtime", async () => {
    prefix.remove(`lib/node_modules/${manifest.name}/node_modules`);
    const { stderr } = await box.run([wt], { code: 1 });
    assert.match(stderr, /runtime is not installed\nnext: .*--include=optional/);
  });
}, needsNpm);

sandboxTest("npm installs wt from a git URL on a machine without Deno", async (box) => {
  const prefix = useOwnPrefix(box);
  const source = box.at("wt-source");
  Deno.renameSync((await copySource(box)).path, source.path);
  await box.run(["npm", "install", "-g", `git+${pathToFileURL(source.path)}`]);
  source.remove();
  box.remove("home/.npm");
  hide(box, "node", "npm");
  await assertWorks(box, prefix.at("bin/wt").path);
}, needsNpm);

Deno.test("the package and CI pin one version of Deno", () => {
  const tools = Deno.readTextFileSync(`${ROOT}/.ci/npm_tools.txt`);
  const pins = new Set(Object.values(manifest.optionalDependencies));
  assert.deepEqual([...pins], [/^deno@(.+)$/m.exec(tools)[1]]);
});
