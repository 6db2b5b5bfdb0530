import assert from "node:assert/strict";
import { createContext } from "../../../lib/context.ts";
import { openWorkspace } from "../../../lib/operations/open_workspace.ts";
import { proveLanded } from "../../../lib/retirement/landed.ts";
import { sandboxTest } from "../../support/sandbox.ts";

const WORDS = `
  save() { git add -A; git commit -q --allow-empty -m "$(git branch --show-current) $*"; }
  put() { echo "$2" > "$1"; save "$@"; }
  line() { sed "$1s/.*/$2/" text > new; mv new text; save "$@"; }
  on() { git switch -q "$1"; }
  squash() { on base; git merge -q --squash task > /dev/null; save squash; }
  pick() { on base; save other; git cherry-pick "$@" > /dev/null; }
  git switch -qC base main; git switch -qC task main`;

const HISTORIES = {
  "a merge": [true, "put a 1; on base; put b 1; git merge -q --no-edit task"],
  "a squash": [true, "put a 1; put a 2; line 2 x; squash"],
  "a squash, then other work": [true, "line 2 x; squash; line 15 y; put b 1"],
  "a squash, then an edit of the same line": [true, "line 2 x; line 2 y; squash; line 2 z"],
  "a squash, then a rename": [true, "line 2 x; squash; git mv text moved; save"],
  "a squash of a rename and a mode": [true, "git mv text moved; chmod +x moved; save; squash"],
  "a rebase": [true, "put a 1; line 2 x; pick main..task"],
  "a rebase, then a rewrite": [true, "put a 1; put a 2; pick main..task; put a 3"],
  "a squash of a branch that merged its base": [
    true,
    "put a 1; on base; put b 1; on task; git merge -q --no-edit base; put a 2; squash",
  ],
  "no merge": [false, "put a 1; on base; put b 1"],
  "no merge, in a file that both changed": [false, "line 2 x; on base; line 15 y"],
  "a rival change": [false, "line 2 x; on base; line 2 y"],
  "a squash that was reverted": [false, "line 2 x; squash; git revert --no-edit @ > /dev/null"],
  "only the first commit": [false, "put a 1; put b 1; pick task^"],
  "work after the squash": [false, "put a 1; squash; on task; put a 2"],
  "a partial undo after the squash": [false, "put a 1; put b 1; squash; on task; rm b; save"],
  "a mode change after the squash": [false, "put a 1; squash; on task; chmod +x a; save"],
  "a copy with other white space": [false, "put a 'x y'; on base; put a 'x  y'"],
  "a change and its undoing": [false, "put a 1; rm a; save; on base; put b 1"],
  "a merge driver that keeps ours": [false, "put fake 1; on base; put fake 2"],
};

sandboxTest("a branch has landed only if the target holds exactly its work", async (box, t) => {
  const text = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join("");
  const app = await box.repo({ text, fake: "0\n", ".gitattributes": "fake merge=ours\n" });
  await app.git("config", "merge.ours.driver", "true");
  using ws = await openWorkspace(createContext({ cwd: app.path, env: box.env, self: ["false"] }));
  for (const [name, [landed, script]] of Object.entries(HISTORIES)) {
    await t.step(name, async () => {
      const [tip, target] = (await app.sh(`${WORDS}; ${script}; git rev-parse task base`)).split(
        "\n",
      );
      const proof = await proveLanded(ws, tip, target);
      assert.equal(proof === "landed" || proof === "ancestor", landed, proof);
    });
  }
});
