import assert from "node:assert/strict";

/** Twenty numbered lines. `edits` replaces some, by number. */
export function lines(edits = {}) {
  return Array.from({ length: 20 }, (_, n) => `${edits[n + 1] ?? `line ${n + 1}`}\n`).join("");
}

/** A clone, and a task named `work` that changed line 2 of `a.txt` and added `new/b.txt`. */
export async function withTask(box, files = {}) {
  const app = await box.clone({ "a.txt": lines(), ".gitignore": ".env\n*.log\n", ...files });
  const task = await app.newTask("work");
  task.write({ "a.txt": lines({ 2: "task" }), "new/b.txt": "new\n" });
  return { app, task };
}

/** Every file, link and folder of a checkout, with bytes and modes. */
export function filesOf(folder, prefix = "") {
  const names = folder.list(prefix || ".").filter((name) => name !== ".git");
  return Object.assign(
    {},
    ...names.map((name) => {
      const [path, { isDirectory, isSymlink, mode }] = [prefix + name, folder.stat(prefix + name)];
      const full = `${folder.path}/${path}`;
      if (isSymlink) return { [path]: `-> ${Deno.readLinkSync(full)}` };
      if (isDirectory) return { [`${path}/`]: mode.toString(8), ...filesOf(folder, `${path}/`) };
      return { [path]: `${mode.toString(8)} ${String.fromCharCode(...Deno.readFileSync(full))}` };
    }),
  );
}

/** A checkout's files, index and HEAD. */
export async function fingerprint(folder) {
  const git = await folder.sh("git rev-parse HEAD --symbolic-full-name HEAD; git ls-files -s -v");
  return { files: filesOf(folder), git, locked: folder.has(".git/index.lock") };
}

/** Runs wt, and asserts that it is refused with this code and leaves the checkout as it was. */
export async function refused(folder, code, ...args) {
  const before = await fingerprint(folder);
  const { error } = JSON.parse((await folder.wt("--json", ...args, { code: 3 })).stdout);
  assert.equal(error.code, code, error.message);
  assert.ok(error.hint);
  assert.deepEqual(await fingerprint(folder), before);
  return error;
}

export async function noticesOf(folder, name = "work") {
  return (await folder.wtJson("status", name)).notices.map(({ code }) => code);
}

/** The files of HEAD's commit, as "A path" and its kin. */
export async function committed(folder) {
  const text = await folder.git("diff", "--name-status", "--no-renames", "HEAD^", "HEAD");
  return text.replaceAll("\t", " ").split("\n");
}
