import assert from "node:assert/strict";
import * as fc from "npm:fast-check@5.0.1";
import { createContext } from "../../../lib/context.ts";
import { createWorktree } from "../../../lib/operations/create.ts";
import { finishTask } from "../../../lib/operations/delivery/finish.ts";
import { previewTask, undoPreview } from "../../../lib/operations/delivery/preview.ts";
import { openWorkspace } from "../../../lib/operations/open_workspace.ts";
import { filesOf, fingerprint } from "../../support/delivery.ts";
import { sandboxTest, WT_BIN } from "../../support/sandbox.ts";

const LONG = Deno.env.has("WT_TEST_LONG");
const TEXTS = [
  "a.txt",
  "dir/b.txt",
  "with space",
  "-dash",
  ":(top)*",
  "line\nbreak",
  "é 日本",
  "crlf",
];
const TRACKED = [...TEXTS, "binary", "dir/deep/c"];
const PATHS = [...TRACKED, "link", "dir", "fresh", "fresh/inner", "a.txt/below", 'q"\\', "x.log"];

const text = (name) =>
  Array.from(
    { length: 30 },
    (_, n) => `${JSON.stringify(name)} ${n}${name === "crlf" ? "\r" : ""}\n`,
  )
    .join("");
const BASE = {
  ...Object.fromEntries(TRACKED.map((name) => [name, text(name)])),
  "binary": Uint8Array.of(0, 1, 2, 255),
  ".gitignore": "*.log\n",
};

const path = fc.constantFrom(...PATHS);
const edit = fc.record({
  kind: fc.constant("edit"),
  path: fc.constantFrom(...TEXTS.slice(0, 2), "crlf", "line\nbreak"),
  line: fc.constantFrom(2, 9, 16, 23),
});
const operation = fc.oneof(
  { arbitrary: edit, weight: 3 },
  {
    arbitrary: fc.record({
      kind: fc.constantFrom("write", "binary", "delete", "rename", "link", "folder", "mode"),
      path,
      to: path,
      mode: fc.constantFrom(0o755, 0o600, 0o700),
    }),
    weight: 4,
  },
  fc.constant({ kind: "stage" }),
);
const scenario = fc.record({
  task: fc.array(operation, { minLength: 2, maxLength: 7 }),
  local: fc.array(operation, { maxLength: 5 }),
  autocrlf: fc.constantFrom("false", "false", "true"),
  viaPreview: fc.boolean(),
});

/** Applies operations as `who`. One that does not fit what is there does nothing. */
async function apply(folder, who, operations) {
  const kindOf = (path) => {
    const parents = path.split("/").map((_, n, parts) => parts.slice(0, n).join("/") || ".");
    return parents.every((at) => folder.has(at) && folder.stat(at).isDirectory) &&
      folder.has(path) && folder.stat(path);
  };
  const clear = (path) => {
    const [top] = path.split("/");
    if (folder.has(top) && !folder.stat(top).isDirectory) folder.remove(top);
    folder.write({ [`${path}.tmp`]: "" }).remove(`${path}.tmp`);
    if (folder.has(path)) folder.remove(path);
    return `${folder.path}/${path}`;
  };
  for (const { kind, path, to, line, mode } of operations) {
    const isFile = path && kindOf(path).isFile;
    if (kind === "stage") await folder.git("add", "-A");
    if (kind === "edit" && isFile) {
      folder.write({
        [path]: folder.read(path).replace(new RegExp(` ${line}\\b`), ` ${who}-${line}`),
      });
    }
    if (kind === "write") Deno.writeTextFileSync(clear(path), `${who} wrote ${path}\r\nthis`);
    if (kind === "binary") {
      Deno.writeFileSync(clear(path), Uint8Array.of(0, who.length, path.length));
    }
    if (kind === "link") Deno.symlinkSync(`${who}-target`, clear(path));
    if (kind === "folder") Deno.mkdirSync(clear(path), { mode: 0o750 });
    if (kind === "delete" && kindOf(path)) folder.remove(path);
    if (kind === "mode" && isFile) Deno.chmodSync(`${folder.path}/${path}`, mode);
    if (kind === "rename" && isFile) {
      const bytes = Deno.readFileSync(`${folder.path}/${path}`);
      folder.remove(path);
      Deno.writeFileSync(clear(to), bytes);
    }
  }
}

/** The marks of the user's own work in some text. */
const marksIn = (text) => [...text.matchAll(/local-\w+|local wrote \S+/g)].map(String).sort();
const marksOf = async (app) => ({
  files: marksIn(Object.values(filesOf(app)).join("\n")),
  staged: marksIn(await app.sh("git grep --cached -ah local", { code: "any" })),
});

async function check(box, app, { task, local, autocrlf, viaPreview }) {
  await app.git("config", "core.autocrlf", autocrlf);
  using ws = await openWorkspace(createContext({ cwd: app.path, env: box.env, self: [WT_BIN] }));
  const { worktree } = await createWorktree(ws, { task: "work" });
  const folder = box.at(worktree.path);
  await apply(folder, "task", task);
  await apply(app, "local", local);
  // Plain git says what the delta is.
  const expected = await folder.sh(
    "export GIT_INDEX_FILE=$(git rev-parse --git-dir)/wt-oracle; cp ${GIT_INDEX_FILE%/*}/index " +
      '"$GIT_INDEX_FILE"; touch -t 200001010000 "$GIT_INDEX_FILE"; git add -A; git write-tree',
  );
  const [before, marks] = [await fingerprint(app), await marksOf(app)];
  const finish = () => finishTask(ws, worktree, { retain: "manual" });

  const refusal = await previewTask(ws, worktree).then(() => undefined, (error) => error);
  if (refusal) {
    assert.match(refusal.code, /^(conflict|nothing_to_deliver)$/, refusal.stack);
    assert.ok(local.length > 0 || refusal.code === "nothing_to_deliver");
    await assert.rejects(finish(), { kind: "refused", code: refusal.code });
    assert.deepEqual(await fingerprint(app), before);
    return "refused";
  }
  const previewed = await fingerprint(app);
  assert.equal(previewed.git, before.git);
  await undoPreview(ws, worktree);
  assert.deepEqual(await fingerprint(app), before);

  if (viaPreview) await previewTask(ws, worktree);
  await finish();
  assert.equal(await app.git("rev-parse", "HEAD^{tree}"), expected);
  assert.equal(await app.git("rev-list", "--count", "HEAD"), "2");
  assert.deepEqual(filesOf(app), previewed.files);
  assert.deepEqual(await marksOf(app), marks);
  // Whatever the user did not touch is clean, in the files and in the index.
  const touched = local.flatMap(({ path, to }) => [path, to]).concat(task.map(({ to }) => to));
  const dirty = (await app.git("status", "--porcelain", "-z", "--no-renames")).split("\0");
  const isTouched = (path) => touched.some((at) => at?.split("/")[0] === path.split("/")[0]);
  assert.deepEqual(
    dirty.filter((entry) => entry && !(local.length && isTouched(entry.slice(3)))),
    [],
  );
  await app.git("fsck", "--no-dangling");
  return "delivered";
}

sandboxTest(
  "undo changes nothing, finish commits the delta, a refusal writes nothing",
  async (box) => {
    box.userSettings("hooks.install = false\n");
    await box.git("init", "-q", "template");
    Deno.symlinkSync("a.txt", `${box.path}/template/link`);
    await box.at("template").commit(BASE);
    const outcomes = [];
    let runs = 0;
    const property = fc.asyncProperty(scenario, async (generated) => {
      const name = `app-${runs++}`;
      await box.sh(`cp -Rp template ${name}; git -C ${name} status`);
      outcomes.push(await check(box, box.at(name), generated));
    });
    await fc.assert(property, { seed: 5, numRuns: LONG ? 500 : 30, includeErrorInReport: true });
    assert.deepEqual(new Set(outcomes), new Set(["delivered", "refused"]));
  },
);
