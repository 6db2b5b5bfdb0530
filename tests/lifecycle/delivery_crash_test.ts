import assert from "node:assert/strict";
import { fingerprint, lines, noticesOf, refused, withTask } from "../support/delivery.ts";
import { eventually, sandboxTest } from "../support/sandbox.ts";

/** Runs `script` in place of wt's first git call whose arguments match a shell pattern. */
async function atGitCall(box, pattern, script) {
  const git = await box.sh("command -v git");
  box.program(
    "git",
    `real() { '${git}' "$@"; }
    case "$*" in ${pattern}) mkdir ${box.path}/met 2>/dev/null && { ${script}; exit; };; esac
    exec '${git}' "$@"`,
  );
}

const MOVE = '"update-ref --create-reflog -m commit"*';
const KILL = "kill -9 $PPID";

async function withLocalWork(box) {
  const { app, task } = await withTask(box);
  await app.write({ "a.txt": lines({ 10: "staged" }) }).git("add", "a.txt");
  return { app, task };
}

sandboxTest("a finish killed once the branch has moved is completed, despite gc", async (box) => {
  const { app } = await withLocalWork(box);
  await atGitCall(box, MOVE, `real "$@"; ${KILL}`);
  await app.wt("finish", "work", "--yes", { code: 137 });
  await app.git("gc", "-q", "--prune=now");
  assert.ok((await noticesOf(app)).includes("cleanup_pending"));
  assert.equal(await app.git("show", ":a.txt"), lines({ 2: "task", 10: "staged" }).trimEnd());
  assert.equal(await app.git("status", "--porcelain"), "M  a.txt");
  assert.equal(app.has(".git/index.lock"), false);
});

sandboxTest("a branch that moves at the last moment wins, and the files go back", async (box) => {
  const { app } = await withLocalWork(box);
  const { files } = await fingerprint(app);
  const rival = await app.git("commit-tree", "-p", "HEAD", "-m", "rival", "HEAD^{tree}");
  await atGitCall(box, MOVE, `real update-ref refs/heads/main ${rival} </dev/null; real "$@"`);
  assert.match((await app.wt("--json", "finish", "work", "-y", { code: 3 })).stdout, /stale_local/);
  assert.equal(await app.git("rev-parse", "HEAD"), rival);
  assert.deepEqual((await fingerprint(app)).files, files);
});

sandboxTest("a file that is saved while a preview is prepared is not overwritten", async (box) => {
  const { app } = await withLocalWork(box);
  await atGitCall(box, "*checkout-index*", 'echo saved > a.txt; real "$@"');
  assert.match((await app.wt("--json", "preview", "work", { code: 3 })).stdout, /stale_local/);
  assert.deepEqual([app.read("a.txt"), app.has("new")], ["saved\n", false]);
});

sandboxTest("a write that cannot be rolled back keeps its journal until recovered", async (box) => {
  const { app } = await withLocalWork(box);
  await atGitCall(box, MOVE, KILL);
  await app.wt("finish", "work", "--yes", { code: 137 });
  app.write({ "a.txt": "edited after the crash\n" });
  assert.ok((await noticesOf(app)).includes("recovery_required"));
  await refused(app, "recovery_required", "preview", "work");
  await refused(app, "recovery_required", "discard", "work", "--yes");
  const { situation, actions, evidence } = await app.wtJson("recover", "work");
  assert.deepEqual([situation, actions], ["interrupted", ["hand-off"]]);
  assert.equal(box.read(evidence.files[0].before), lines({ 10: "staged" }));
  await app.wt("recover", "work", "--hand-off", "--yes");
  assert.equal(app.read("a.txt"), "edited after the crash\n");
  assert.deepEqual(app.list(".git/wt-state/journal"), []);
});

sandboxTest("the checkout of a finish that was killed in its hooks is removed", async (box) => {
  const { app } = await withTask(box);
  app.write({ ".git/hooks/pre-commit": "#!/bin/sh\n" }, { mode: 0o755 });
  await atGitCall(box, '*"commit --quiet"*', KILL);
  await app.wt("finish", "work", "--yes", { code: 137 });
  assert.equal(box.list("app.worktrees").length, 2);
  await app.wt("list");
  assert.deepEqual(box.list("app.worktrees"), ["work"]);
});

sandboxTest("a git that outlives a killed finish cannot move the branch late", async (box) => {
  const { app } = await withLocalWork(box);
  const before = await fingerprint(app);
  const wait = `until [ -e ${box.path}/go ] || [ ! -d ${box.path} ]; do sleep 0.02; done`;
  const late = `real "$@" <${box.path}/input; touch ${box.path}/ended`;
  await atGitCall(box, MOVE, `cat >${box.path}/input; ${KILL}; ${wait}; ${late}`);
  await app.wt("finish", "work", "--yes", { code: 137 });
  await app.wt("list");
  box.write({ go: "" });
  await eventually(() => assert.ok(box.has("ended")));
  assert.deepEqual(await fingerprint(app), before);
});

sandboxTest("a finish killed while git holds the branch's lock is completed", async (box) => {
  const { app } = await withLocalWork(box);
  const hook = `#!/bin/sh\n[ $1 = prepared ] && grep -q refs/heads/main || exit 0
    kill -9 $KILLED; sleep 1`;
  app.write({ ".git/hooks/reference-transaction": hook }, { mode: 0o755 });
  await atGitCall(box, MOVE, 'export KILLED=$PPID; real "$@"');
  await app.wt("finish", "work", "--yes", { code: 137 });
  assert.equal((await app.wtJson("status", "work")).state, "delivered");
  assert.equal(await app.git("status", "--porcelain"), "M  a.txt");
});

sandboxTest("temporary copies that a killed command left are deleted by the next", async (box) => {
  const { app } = await withLocalWork(box);
  box.env.TMPDIR = box.write({ "tmp/other": "" }).at("tmp").path;
  await atGitCall(box, "*checkout-index*", KILL);
  await app.wt("preview", "work", { code: 137 });
  assert.ok(box.list("tmp").length > 1);
  await app.wt("list");
  assert.deepEqual(box.list("tmp"), ["other"]);
});
