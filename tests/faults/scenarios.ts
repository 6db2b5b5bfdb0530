import assert from "node:assert/strict";
import { eventually } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

const FILES = {
  ".gitignore": ".env\n*.log\n",
  ".worktreeinclude": ".env\n",
  "shared.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n",
  "old/gone.txt": "gone\n",
};

async function primary(box) {
  return (await box.clone(FILES)).write({ ".env": "SECRET=1\n" }, { mode: 0o600 });
}

async function workedIn(repo, { dirty }) {
  const task = await repo.newTask("task");
  await task.commit({ "committed.txt": "committed\n" });
  task.write({ ".env": "SECRET=edited\n" });
  if (dirty) {
    await task.write({ "staged.txt": "staged\n" }).git("add", "staged.txt");
    task.write({
      "shared.txt": FILES["shared.txt"].replace("1", "task"),
      "new/untracked.txt": "u\n",
    });
    task.write({ "notes.log": "ignored\n" }).remove("old");
  }
  return task;
}

const stateOf = async (repo) => (await repo.wtJson("status", "task")).state;

/** However far a removal got, the work is in the checkout or comes back with a restore. */
function removal(command, { dirty, first }) {
  return async (box) => {
    const repo = await primary(box);
    const task = await workedIn(repo, { dirty });
    const before = await snapshot(task);
    if (first) await repo.wt(...first);
    return {
      command,
      async check() {
        if (!task.has()) await repo.wt("restore", "task");
        assert.deepEqual(await snapshot(task), before);
      },
    };
  };
}

/** A task, and a primary with staged, unstaged and untracked work of the user's. */
async function deliverable(box) {
  const repo = await primary(box);
  const task = await workedIn(repo, { dirty: true });
  task.remove("notes.log");
  await repo.write({ "mine.txt": "staged\n" }).git("add", "mine.txt");
  repo.write({ "shared.txt": FILES["shared.txt"].replace("9", "mine"), "scratch.txt": "mine\n" });
  return { repo, task, before: { repo: await snapshot(repo), task: await snapshot(task) } };
}

function previewing(command, first) {
  return async (box) => {
    const { repo, task, before } = await deliverable(box);
    if (first) await repo.wt(...first);
    return {
      command,
      async check() {
        if (await stateOf(repo) === "previewing") await repo.wt("preview", "task", "--undo");
        assert.deepEqual({ repo: await snapshot(repo), task: await snapshot(task) }, before);
      },
    };
  };
}

function creation({ spare }) {
  return async (box) => {
    const repo = await primary(box);
    const task = box.at("app.worktrees/task");
    return {
      command: ["new", "task"],
      // Copying a spare changes its files' times, so each attempt makes its own.
      beforeEach: spare && (() => repo.wt("pool", "fill")),
      async check() {
        await repo.wt("pool", "drain");
        assert.deepEqual(box.list("app.worktrees"), task.has() ? ["task"] : []);
        assert.equal(
          await repo.git("branch", "--format=%(refname:short)"),
          task.has() ? "main\ntask" : "main",
        );
        if (!task.has()) return;
        await repo.wt("setup", "task");
        assert.deepEqual(await snapshot(task), await snapshot(repo));
      },
    };
  };
}

/** Each makes a repository `app`, and gives a command and what must hold after any fault in it. */
export const SCENARIOS = {
  new: creation({ spare: false }),
  "new from a spare": creation({ spare: true }),
  retire: removal(["retire", "task", "--yes"], { dirty: false }),
  discard: removal(["discard", "task", "--yes"], { dirty: true }),
  release: removal(["release", "task"], { dirty: true }),
  restore: removal(["restore", "task"], { dirty: true, first: ["discard", "task", "--yes"] }),
  preview: previewing(["preview", "task"]),
  undo: previewing(["preview", "task", "--undo"], ["preview", "task"]),
  async finish(box) {
    const { repo, task, before } = await deliverable(box);
    const command = ["finish", "task", "--yes", "-m", "the task"];
    return {
      command,
      async check() {
        if (await stateOf(repo) !== "delivered") {
          assert.deepEqual({ repo: await snapshot(repo), task: await snapshot(task) }, before);
          await repo.wt(...command);
        }
        assert.equal(await repo.git("log", "--format=%s"), "the task\nfirst");
        assert.equal(
          await repo.git("show", "--format=", "--name-status"),
          "A\tcommitted.txt\nA\tnew/untracked.txt\nD\told/gone.txt\nM\tshared.txt\nA\tstaged.txt",
        );
        assert.equal(
          await repo.git("status", "--short"),
          "A  mine.txt\n M shared.txt\n?? scratch.txt",
        );
        assert.equal(repo.read("shared.txt"), "task\n2\n3\n4\n5\n6\n7\n8\nmine\n");
        if (!task.has()) await repo.wt("restore", "task");
        assert.equal(task.read(".env"), "SECRET=edited\n");
      },
    };
  },
};

const STATE = "app app.worktrees app-origin.git home";

/** Sets a scenario up once. `attempt` then starts from that state each time. */
export async function rehearse(box, name) {
  const { command, check, beforeEach } = await SCENARIOS[name](box);
  const repo = box.at("app");
  await repo.settle();
  await box.sh(`mkdir saved; for f in ${STATE}; do [ ! -e $f ] || cp -Rp $f saved; done`);
  const seen = new Set();
  return {
    repo,
    command,
    /** Runs `fault`, which runs the command. States that were checked before are not again. */
    async attempt(label, fault) {
      // A git that outlived the killed wt may still be writing.
      await eventually(() => box.sh(`rm -rf ${STATE}`));
      await box.sh("cp -Rp saved/* .");
      if (beforeEach) await beforeEach();
      const result = await fault();
      try {
        assert.doesNotMatch(result.stderr, /^\s+at .*:\d+/m, "a stack trace");
        await settleIfBusy(repo);
        const state = fingerprint(await box.sh(LIST_STATE));
        if (seen.has(state)) return result;
        seen.add(state);
        await repo.wt("doctor");
        await repo.wt("verify");
        await check();
        await settleIfBusy(repo);
      } catch (error) {
        error.message = `${label} (exit ${result.code}: ${result.stderr})\n${error.message}`;
        throw error;
      }
      return result;
    },
  };
}

async function settleIfBusy(repo) {
  if (repo.list(".git/wt-state/chores").length > 0) await repo.settle();
}

export const LIST_STATE =
  `find ${STATE} -name locks -prune -o -type f -exec wc -c {} + 2>/dev/null || true`;

/** The names and sizes that `LIST_STATE` printed, with random ids blanked. */
export function fingerprint(listing) {
  return listing.split("\n").map((line) =>
    line.replace(/\d+ (.*objects)\/.*/, "$1").replace(/[0-9a-f]{12,}/g, "").trim()
  )
    .filter((line) => !line.endsWith("total")).sort().join("\n");
}
