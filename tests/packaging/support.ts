import assert from "node:assert/strict";
import { dirname } from "node:path";
import { VERSION } from "../../lib/version.ts";
import { eventually, ROOT } from "../support/sandbox.ts";

/** A repository of the checkout's present source. Packing builds, and must not touch our dist/. */
export async function copySource(box) {
  const checkout = box.at(ROOT);
  const source = box.at("wt source");
  const names = await checkout.git("ls-files", "-z", "-co", "--exclude-standard");
  for (const name of names.split("\0").filter((name) => name && checkout.has(name))) {
    const copy = source.at(name).path;
    Deno.mkdirSync(dirname(copy), { recursive: true });
    Deno.copyFileSync(checkout.at(name).path, copy);
  }
  await source.git("init", "-q");
  await source.commit();
  return source;
}

/** Makes programs fail, as if the machine did not have them. */
export function hide(box, ...programs) {
  for (const name of programs) box.program(name, `echo "${name} must not run" >&2; exit 127`);
}

/** A repository with files that stop Deno from starting if it reads them. */
export async function userProject(box, name = "app") {
  const repo = await box.repo({}, name);
  return repo.write({
    "deno.json": "{ broken",
    "deno.lock": "{ broken",
    "package.json": "{ broken",
  });
}

/** Asserts that `trigger`, which opens the repository, can start wt's background worker. */
export async function assertStartsWorker(repo, trigger) {
  // A worker logs a chore of an unknown kind. One that has waited for long gets a new worker.
  const state = repo.at(".git/wt-state").write({ "chores/probe.queued": '{"kind":"probe"}' });
  Deno.utimeSync(state.at("chores/probe.queued").path, 1, 1);
  await trigger();
  await eventually(() => assert.match(state.read("background.log"), /probe/));
}

export async function assertPrintsVersion(folder, command, options) {
  const { stdout, stderr } = await folder.run([...command, "--version"], options);
  assert.deepEqual({ stdout, stderr }, { stdout: `wt ${VERSION}\n`, stderr: "" });
}

/** Asserts that an installed wt makes a worktree, does its chores and leaves the project alone. */
export async function assertWorks(box, wt) {
  const repo = await userProject(box);
  const before = repo.list();
  await assertPrintsVersion(repo, [wt]);
  const { stdout } = await repo.run([wt, "new", "add search"]);
  assert.equal(box.at(stdout.trimEnd()).read("README.md"), "hello\n");
  await assertStartsWorker(repo, () => repo.run([wt, "list"]));
  assert.deepEqual(repo.list(), before);
}
