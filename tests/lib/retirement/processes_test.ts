import assert from "node:assert/strict";
import { createContext } from "../../../lib/context.ts";
import { readWithLsof } from "../../../lib/retirement/process_table.ts";
import { selectWorking } from "../../../lib/retirement/processes.ts";
import { startBackground } from "../../support/retirement.ts";
import { installed, sandboxTest } from "../../support/sandbox.ts";

sandboxTest("lsof and ps find those who work in a folder, and no reader", async (box) => {
  const folder = box.at("a földer").write({ file: "" });
  const inside = await startBackground(folder, "exec sleep 300");
  const writer = await startBackground(box, `exec sleep 301 3>> '${folder.path}/file'`);
  await startBackground(box, `exec sleep 302 3< '${folder.path}/file'`);
  const context = createContext({ cwd: box.path, env: box.env, self: ["false"] });
  assert.deepEqual(
    new Set(selectWorking(await readWithLsof(context, folder.path))),
    new Set([{ pid: inside, command: "sleep 300" }, { pid: writer, command: "sleep 301" }]),
  );
  box.program("lsof", "exit 1");
  await assert.rejects(readWithLsof(context, folder.path), { code: "check_failed" });
}, { ignore: !installed("lsof") });

Deno.test("a shell is idle unless it runs a script", () => {
  const idle = ["-zsh", "/bin/bash -il", "bash --init-file /x/y.sh", "tmux: server"];
  const busy = ["bash build.sh", "sh -c make", "node server.js", "vim", "screenshot-tests"];
  const commands = [...idle, ...busy];
  const FIRST = 10_000_000;
  const working = selectWorking({
    users: commands.map((_, index) => ({ pid: FIRST + index, writing: [] })),
    describe: (pid) =>
      commands[pid - FIRST] &&
      { pid, parent: 0, group: pid, words: commands[pid - FIRST].split(" ") },
  });
  assert.deepEqual(working.map(({ command }) => command), busy);
});
