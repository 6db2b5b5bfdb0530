import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { eventually } from "../support/sandbox.ts";
import { snapshot } from "../support/snapshot.ts";

const TOKEN = /work-\d+-end/g;

/** A repository, and what ought to be true of it. Each piece of work is a unique token. */
export class Model {
  tasks = [];
  /** The task that wrote each token; `null` for the user, in the primary. */
  authors = new Map();

  static async start(box) {
    const repo = await box.clone({
      ".gitignore": ".env\n*.log\n",
      ".worktreeinclude": ".env\n",
      "worktree.toml": 'ports = ["PORT"]\nbase = "main"',
    });
    return Object.assign(new Model(), { box, repo: repo.write({ ".env": "start\n" }) });
  }

  live = () => this.tasks.filter(({ folder }) => folder.has());
  removed = () => this.tasks.filter(({ folder }) => !folder.has());

  /** Adds a token to a file, by default a new one, and returns the file's name. */
  write(task, file) {
    const token = `work-${this.authors.size}-end`;
    const [folder, name] = [task?.folder ?? this.repo, file ?? `${this.authors.size}.txt`];
    this.authors.set(token, task);
    folder.write({ [name]: `${token}\n` }, { append: true });
    return name;
  }

  /** Runs a command that may refuse, in which case no checkout may have changed. */
  async attempt(task, ...args) {
    const look = async () => [await snapshot(task.folder), await snapshot(this.repo)];
    const before = await look();
    const { code, stderr } = await this.repo.wt(...args, { code: "any" });
    assert.ok(code === 0 || code === 3, `wt ${args.join(" ")} exited with ${code}\n${stderr}`);
    if (code === 3) assert.deepEqual(await look(), before);
    if (!task.folder.has()) task.left = before[0];
    return code === 0;
  }

  async restore(task) {
    await this.repo.wt("restore", task.name);
    assert.deepEqual(await snapshot(task.folder), task.left);
  }

  async check() {
    const checkouts = [{ folder: this.repo }, ...this.live()];
    const tokensIn = async ({ folder }) =>
      JSON.stringify((await snapshot(folder)).files).match(TOKEN) ?? [];
    const held = await Promise.all(checkouts.map(tokensIn));
    const stored = await this.#stored();
    for (const token of this.authors.keys()) {
      assert.ok(held.flat().includes(token) || stored.includes(token), `${token} is lost`);
    }
    // Work passes from one task to another only as a commit on the primary's branch.
    const published = await this.repo.git("log", "-p", "main");
    for (const [index, task] of this.live().entries()) {
      const strangers = held[index + 1].filter((token) =>
        ![task, null].includes(this.authors.get(token)) && !published.includes(token)
      );
      assert.deepEqual(strangers, [], `${task.name} holds another task's work`);
    }
    const linked = await this.box.sh("find app.worktrees/* -type f -links +1 2>/dev/null || true");
    assert.equal(linked, "");
  }

  async checkRecords() {
    const listed = (await this.repo.wtJson("list")).filter(({ kind }) => kind === "worktree");
    assert.deepEqual(
      listed.map(({ name }) => name).sort(),
      this.live().map(({ name }) => name).sort(),
    );
    for (const key of [({ branch }) => branch, ({ ports }) => ports.PORT]) {
      assert.equal(new Set(listed.map(key)).size, listed.length);
    }
  }

  /** All that git's refs and reflogs, the retirements' folders and the database hold. */
  async #stored() {
    // Old git fails here during a `git worktree add`, which the pool may be running.
    const objects = await eventually(() =>
      this.repo.git("rev-list", "--all", "--reflog", "--objects", "--no-object-names")
    );
    const text = await this.repo.sh(
      `git cat-file --batch
       find .git/wt-state -path '*/files/*' -type f -exec cat {} + 2>/dev/null || true`,
      { input: `${objects}\n` },
    );
    if (!this.box.has(this.box.database)) return text;
    using database = new DatabaseSync(this.box.database, { timeout: 5000 });
    const saved = database.prepare("SELECT CAST(bytes AS TEXT) AS text FROM savedContents").all();
    return text + saved.map(({ text }) => text).join();
  }
}
