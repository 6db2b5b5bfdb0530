import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ROOT, sandboxTest } from "../support/sandbox.ts";
import { assertStartsWorker, assertWorks, copySource, userProject } from "./support.ts";

const DENO = Deno.execPath();

sandboxTest("deno install gives a working wt under any name", async (box) => {
  Deno.mkdirSync(box.at("bin").path);
  Deno.symlinkSync(DENO, box.at("bin/deno").path);
  const source = await copySource(box);
  const root = box.at("deno root");
  const options = ["-g", "-A", "-q", "--no-config", "--root", root.path, "--name", "tree"];
  await source.run([DENO, "install", ...options, "cli/main.ts"]);
  await assertWorks(box, root.at("bin/tree").path);
});

sandboxTest(
  "deno task wt acts on the folder it is typed in, and changes no source",
  async (box) => {
    const source = await copySource(box);
    const repo = await box.repo();
    const task = [DENO, "task", "-q", "--config", source.at("deno.json").path, "wt"];
    const { stdout } = await repo.run([...task, "new", "add search"]);
    assert.equal(stdout, `${box.path}/app.worktrees/add-search\n`);
    await assertStartsWorker(repo, () => repo.run([...task, "list"]));
    assert.equal(await source.git("status", "--porcelain", "--ignored"), "");
  },
);

const PROJECTS = {
  "a Deno project": { "deno.json": "{}" },
  "a project with a package.json": {
    "deno.json": '{ "nodeModulesDir": "auto" }',
    "package.json": '{ "type": "module" }',
  },
};

for (const [kind, files] of Object.entries(PROJECTS)) {
  sandboxTest(`${kind} can import mod.ts`, async (box) => {
    const repo = await userProject(box);
    const project = box.at("tool").write({
      ...files,
      "main.ts": `
        import { createWorktree, openWorkspace } from "${pathToFileURL(`${ROOT}/mod.ts`)}";
        using ws = await openWorkspace({ cwd: Deno.args[0] });
        console.log((await createWorktree(ws, { task: "add search" })).path);`,
    });
    await assertStartsWorker(repo, async () => {
      const { stdout } = await project.run([DENO, "run", "-A", "main.ts", repo.path]);
      assert.equal(box.at(stdout.trimEnd()).read("README.md"), "hello\n");
    });
  });
}
