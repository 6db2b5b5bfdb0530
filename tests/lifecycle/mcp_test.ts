import assert from "node:assert/strict";
import { Client } from "npm:@modelcontextprotocol/client@2.6.0";
import { StdioClientTransport } from "npm:@modelcontextprotocol/client@2.6.0/stdio";
import { sandboxTest, WT_BIN } from "../support/sandbox.ts";

async function connect({ box, path: cwd }) {
  const client = new Client({ name: "test", version: "1" });
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: WT_BIN, args: ["mcp"], cwd, env: box.env }),
  );
  box.onCleanUp(() => client.close());
  const call = async (name, input = {}, options) => {
    const result = await client.callTool({ name: `worktree_${name}`, arguments: input }, options);
    return result.structuredContent ?? { invalid: result.content[0].text };
  };
  return { client, call, errors };
}

const REVIEW = { summary: "Adds a file", message: "Add a file" };

sandboxTest(
  "an agent drives a task through review, revision and the next iteration",
  async (box) => {
    box.userSettings('setup = "echo noise"');
    const app = await box.repo();
    const { client, call, errors } = await connect(app);
    assert.deepEqual((await client.listTools()).tools.map(({ name }) => name.slice(9)), [
      ...["create", "list", "ready_for_review", "resume_revision", "begin_next_iteration"],
    ]);
    const steps = [];
    const onprogress = ({ message }) => steps.push(message);
    const { name, path, state } = await call("create", { task: "add a file" }, { onprogress });
    assert.deepEqual([name, state, steps.at(-1)], ["add-a-file", "working", "Running echo noise"]);

    box.at(path).write({ "a.txt": "one\n" });
    const { review } = await call("ready_for_review", { name, ...REVIEW, validation: "passed" });
    assert.deepEqual([review.files[0].path, app.has("a.txt")], ["a.txt", false]);
    assert.equal((await call("resume_revision", { name })).state, "working");
    await call("ready_for_review", { name: path, ...REVIEW });
    assert.equal((await call("list")).worktrees[1].state, "ready");
    assert((await call("begin_next_iteration", { name })).error.hint);

    await app.wt("finish", name, "--yes");
    const next = await call("begin_next_iteration", { name });
    assert.deepEqual([next.path, next.state, box.at(path).read("a.txt")], [
      path,
      "working",
      "one\n",
    ]);
    assert.deepEqual(errors, []);
  },
);

sandboxTest(
  "the server keeps to its repository, trusts nothing, and outlives its folder",
  async (box) => {
    const foreign = await (await box.repo({}, "other")).newTask("elsewhere");
    const app = await box.repo();
    const task = await app.newTask("task");
    const { call } = await connect(task);
    assert.equal((await call("resume_revision", { name: foreign.path })).error.code, "not_found");
    assert.match(
      (await call("create", { task: "x", directory: foreign.path })).invalid,
      /directory/,
    );
    assert.match((await call("create", {})).invalid, /task/);
    assert.equal((await call("resume_revision")).name, "task");

    await app.wt("retire", "task", "--yes");
    app.write({ "worktree.toml": 'setup = "touch ran"' });
    const made = await Promise.all([1, 2, 3].map(() => call("create", { task: "same" })));
    assert.deepEqual(made.map(({ name }) => name).sort(), ["same", "same-2", "same-3"]);
    assert.deepEqual([made[0].state, box.at(made[0].path).has("ran")], ["needs-setup", false]);
    assert.match(made[0].messages.join("\n"), /wt trust/);
  },
);

sandboxTest("a request past the limit is refused without being read whole", async (box) => {
  const app = await box.repo();
  const { stdout, stderr } = await app.run(["sh", "-c", `'${WT_BIN}' mcp < /dev/zero`], {
    code: 1,
  });
  assert.match(stderr, /limit of 4 MiB/);
  assert.equal(stdout, "");
  assert.equal((await app.wt("mcp", { input: "not json\n" })).stdout, "");
});
