import assert from "node:assert/strict";
import { createContext } from "../../../lib/context.ts";
import { readGitConfig } from "../../../lib/git/config.ts";
import { Git } from "../../../lib/git/git.ts";
import { mergeTrees } from "../../../lib/git/merge.ts";
import { snapshotCheckout } from "../../../lib/git/snapshot.ts";
import { sandboxTest } from "../../support/sandbox.ts";

const gitAt = ({ path, box }) =>
  new Git(createContext({ cwd: path, env: box.env, self: ["wt"] }), path);

sandboxTest(
  "a merge tells clean, conflicting and failed apart, whatever the drivers",
  async (box) => {
    const app = await box.repo({
      ".gitattributes": "a merge=mine\nb merge=union\n",
      a: "1",
      b: "1",
    });
    await app.git("config", "merge.mine.driver", "true");
    const base = await app.git("rev-parse", "HEAD");
    const ours = await app.commit({ a: "2", b: "2" });
    const theirs = await app.commit({ a: "3", b: "3" });
    const added = await app.commit({ a: "1", b: "1", c: "new" });
    box.remove("home/.gitconfig");
    const git = gitAt(app);
    const merge = async (theirs) =>
      mergeTrees(git, await readGitConfig(git), { base, ours, theirs });

    assert.deepEqual(await merge(theirs), { clean: false, conflicts: ["a", "b"] });
    const { tree } = await merge(await app.git("rev-parse", `${added}^{tree}`));
    assert.equal(await app.git("diff", "--name-status", ours, tree), "A\tc");
    await assert.rejects(merge("no-such-revision"), { code: "git_failed" });
  },
);

sandboxTest("a snapshot holds hidden edits and odd names, and no excluded file", async (box) => {
  const app = await box.repo({ assumed: "1", skipped: "1", "dir/a": "1", "far/b": "1", file: "1" });
  await app.sh(`
    git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped far/b
    rm -r far dir file; ln -s file dir; mkdir file; git init -q nested
    for f in assumed skipped file/x ':(top)*' -n; do echo 2 > "./$f"; done; echo secret > .env`);
  const index = await app.sh("cksum .git/index");

  const { tree, nestedRepositories } = await snapshotCheckout(gitAt(app), { exclude: [".env"] });
  assert.equal(
    (await app.git("diff", "--name-status", "--no-renames", "HEAD", tree)).replace(/\s/g, " "),
    "A -n A :(top)* M assumed A dir D dir/a D file A file/x M skipped",
  );
  assert.deepEqual(nestedRepositories, ["nested"]);
  assert.equal(await app.sh("cksum .git/index"), index);
  await app.sh("git cat-file -e $(git hash-object .env)", { code: 1 });
});

sandboxTest("a snapshot of a sparse checkout deletes nothing", async (box) => {
  const app = await box.repo({ "in/a": "1", "out/b": "1", "out/c": "1" });
  await app.git("sparse-checkout", "set", "--sparse-index", "in");
  app.write({ "in/a": "2", "out/c": "2", "new/d": "2" });
  const changed = async (options) =>
    app.git("diff", "--name-status", "HEAD", (await snapshotCheckout(gitAt(app), options)).tree);
  assert.equal(await changed({}), "M\tin/a\nA\tnew/d\nM\tout/c");
  assert.equal(await changed({ trackedOnly: true }), "M\tin/a\nM\tout/c");
});
