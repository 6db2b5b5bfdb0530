import { sandboxTest } from "./sandbox.ts";

const version = new TextDecoder()
  .decode(new Deno.Command("git", { args: ["version"] }).outputSync().stdout);
const gitMinor = Number(/2\.(\d+)/.exec(version)?.[1] ?? Infinity);

export const HAS_CONFIG_HOOKS = gitMinor >= 54;

/** Runs a test with each ref format that this git has. */
export function refFormatTest(name, body) {
  for (const format of ["files", "reftable"]) {
    sandboxTest(`${name} (${format})`, (box) => {
      box.env.GIT_DEFAULT_REF_FORMAT = format;
      return body(box);
    }, { ignore: format === "reftable" && gitMinor < 45 });
  }
}

/** Runs a test with each ref format, with wt's hooks on and off. */
export function historyTest(name, body) {
  for (const hooks of [true, false]) {
    refFormatTest(`${name}, hooks ${hooks ? "on" : "off"}`, async (box) => {
      const app = await box.clone();
      await app.wt("hooks", hooks ? "install" : "uninstall");
      await body({ box, app, hooks });
    });
  }
}

/** The log, oldest first. */
export async function events(folder, ...args) {
  return (await folder.wtJson("log", ...args)).reverse();
}

/** The log as "kind branch" lines, oldest first. */
export async function story(folder, ...args) {
  return (await events(folder, ...args)).map(({ kind, branch }) => `${kind} ${branch}`);
}

/** A shell command that makes one commit. */
export const COMMIT =
  'git commit -q --allow-empty -m "step $(git rev-list --count --all --reflog)"';
