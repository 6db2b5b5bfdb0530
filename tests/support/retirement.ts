import assert from "node:assert/strict";

export const PROJECT = {
  ".gitignore": ".env*\nnode_modules/\ndist/\n*.log\nlocal/\n",
  ".worktreeinclude": ".env*\n",
  "src/a.txt": "one\n",
};

/** A clone whose primary has a `.env`, and a worktree named "task". */
export async function cloneWithTask(box, files = {}, local = { ".env": "KEY=primary\n" }) {
  const app = (await box.clone({ ...PROJECT, ...files })).write(local);
  return { app, task: await app.newTask("task", "--no-setup") };
}

/** Asserts that a confirmed removal is refused and leaves the folder. Returns the blockers. */
export async function blockersOf(app, task, ...command) {
  const words = command.length > 0 ? command : ["retire", task.path];
  const { stdout } = await app.wt(...words, "--yes", "--json", { code: 3 });
  assert.ok(task.has());
  return JSON.parse(stdout).error.blockers;
}

export function pathsOf(blockers, code) {
  return blockers.filter((blocker) => blocker.code === code).flatMap(({ paths }) => paths);
}

/** Every path with its kind, mode and content, and what git says of the checkout. */
export async function describeFolder(folder) {
  const entries = {};
  const visit = (path) => {
    for (const name of folder.list(path).filter((name) => path !== "." || name !== ".git")) {
      const at = `${path}/${name}`;
      const { isDirectory, isSymlink, mode } = folder.stat(at);
      if (isDirectory) visit(at);
      else if (isSymlink) entries[at] = `-> ${Deno.readLinkSync(`${folder.path}/${at}`)}`;
      else entries[at] = `${mode.toString(8)} ${folder.read(at)}`;
    }
  };
  visit(".");
  const git = "git rev-parse HEAD; git --no-optional-locks status --porcelain; git ls-files -sv";
  return { entries, git: await folder.sh(git) };
}

/** Leaves git nothing that no ref holds. */
export function collectGarbage(app) {
  return app.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
}

export async function branches(folder) {
  return (await folder.git("for-each-ref", "--format=%(refname:short)", "refs/heads")).split("\n");
}

/** Starts a process that the sandbox ends, and that is no relative of wt's. */
export async function startBackground(folder, script) {
  const pid = Number(await folder.sh(`(${script}) </dev/null >/dev/null 2>&1 & echo $!`));
  folder.box.onCleanUp(() => folder.box.sh(`kill -9 ${pid}`, { code: "any" }));
  return pid;
}

/** Runs a shell script once, just before wt's first git call whose arguments match `pattern`. */
export async function beforeGitCall(box, pattern, script) {
  const git = await box.sh("command -v git");
  box.program(
    "git",
    `case "$*" in ${pattern}) if mkdir '${box.path}/fired' 2>/dev/null; then
(${script}) </dev/null >&2; fi;; esac; exec '${git}' "$@"`,
  );
}
