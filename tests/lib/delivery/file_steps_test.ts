import assert from "node:assert/strict";
import { takeBackSteps, takeSteps } from "../../../lib/delivery/file_steps.ts";
import { filesOf } from "../../support/delivery.ts";
import { sandboxTest } from "../../support/sandbox.ts";

const file = (copy) => ({ kind: "file", mode: 0o600, copy });
const STEPS = [
  { path: "kind", from: file("old"), to: null },
  { path: "kind", from: null, to: { kind: "folder", mode: 0o700 } },
  { path: "kind/inner", from: null, to: file("new") },
  { path: "last", from: file("old"), to: file("new") },
];

function prepare(box, name) {
  const root = box.at(name).write({ kind: "old", last: "old" }, { mode: 0o600 });
  const copies = box.at(`${name}-0123456789ab`).write({ old: "old", new: "new" });
  return { root, copies, places: { root: root.path, copies: copies.path } };
}

sandboxTest("a write that died at any step, or inside one, is taken back", (box) => {
  for (let done = 0; done <= STEPS.length; done++) {
    const { root, copies, places } = prepare(box, `after-${done}`);
    const before = filesOf(root);
    takeSteps(places, STEPS.slice(0, done));
    copies.write({ marks: new Uint8Array(done + 1).fill(1) });
    if (done === 3) root.write({ ".wt-0123456789ab.part": "ne" });
    for (const _attempt of [1, 2]) {
      assert.deepEqual(takeBackSteps(places, STEPS), []);
      assert.deepEqual(filesOf(root), before);
    }
  }
});

sandboxTest("a file that changed since it was read, or written, is never overwritten", (box) => {
  const { root, places } = prepare(box, "root");
  root.write({ last: "own" });
  assert.equal(takeSteps(places, STEPS), "last");
  root.write({ "kind/inner": "own" });
  assert.deepEqual(takeBackSteps(places, STEPS), ["kind/inner", "kind"]);
  assert.deepEqual([root.read("last"), root.read("kind/inner")], ["own", "own"]);
  assert.deepEqual(root.list(), ["kind", "last"]);
});
