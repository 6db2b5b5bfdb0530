import assert from "node:assert/strict";
import { dirname, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
export const WT_BIN = resolve(Deno.env.get("WT_BIN") ?? join(ROOT, "dist/wt"));

/** Set for the long run of the sweeps and sequences. */
export const LONG = Deno.env.has("WT_TEST_LONG");

// Shared between tests, so that Deno compiles the bundle once.
const DENO_DIR = Deno.env.get("DENO_DIR") ?? join(ROOT, "dist/deno-cache");
const INHERITED = ["PATH", "TMPDIR", "RUSTUP_HOME", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"];

/**
 * A test with a disposable folder, home and environment of its own.
 * The pool is off unless `options.pool` is set, because spares cost time.
 * With `options.ownDisk` the folder is a mount, whose size the test can change.
 */
export function sandboxTest(name, body, { ignore, ...options } = {}) {
  Deno.test({ name, ignore, sanitizeOps: false, sanitizeResources: false }, async (t) => {
    await using box = new Sandbox(options);
    await body(box, t);
  });
}

/** A folder that commands run in. Paths are relative to it. */
export class Folder {
  constructor(box, path) {
    this.box = box;
    this.path = path;
  }

  at(...parts) {
    return new Folder(this.box, resolve(this.path, ...parts));
  }

  /** Writes `{ path: content }`, making folders as needed. */
  write(files, options) {
    for (const [name, content] of Object.entries(files)) {
      const path = resolve(this.path, name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (typeof content === "string") Deno.writeTextFileSync(path, content, options);
      else Deno.writeFileSync(path, content, options);
    }
    return this;
  }

  read(name) {
    return Deno.readTextFileSync(resolve(this.path, name));
  }

  stat(name = ".") {
    return Deno.lstatSync(resolve(this.path, name));
  }

  has(name = ".") {
    try {
      return Boolean(this.stat(name));
    } catch {
      return false;
    }
  }

  list(name = ".") {
    const entries = this.has(name) ? [...Deno.readDirSync(resolve(this.path, name))] : [];
    return entries.map((entry) => entry.name).sort();
  }

  remove(name = ".") {
    Deno.removeSync(resolve(this.path, name), { recursive: true });
  }

  /** Starts a program. `done` gives its `{ code, stdout, stderr }`. */
  start([program, ...args], { env, input, detached } = {}) {
    const child = new Deno.Command(program, {
      args,
      cwd: this.path,
      env: { ...this.box.env, ...env },
      clearEnv: true,
      detached,
      stdin: input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const text = (bytes) => new TextDecoder().decode(bytes);
    const done = child.output()
      .then(({ code, stdout, stderr }) => ({ code, stdout: text(stdout), stderr: text(stderr) }));
    const kill = (signal) => {
      try {
        child.kill(signal);
      } catch (error) {
        if (!/already terminated/.test(error.message)) throw error;
      }
    };
    return { pid: child.pid, kill, done };
  }

  /** Runs a program and asserts its exit code: 0, or `options.code`, which may be "any". */
  async run(command, { code = 0, ...options } = {}) {
    const result = await this.start(command, options).done;
    if (code !== "any") {
      assert.equal(result.code, code, `${command.join(" ")}\n${result.stdout}${result.stderr}`);
    }
    return result;
  }

  async sh(script, options) {
    return (await this.run(["/bin/sh", "-ec", script], options)).stdout.trimEnd();
  }

  async git(...args) {
    return (await this.run(["git", ...args])).stdout.trimEnd();
  }

  /** Writes files, commits everything and returns the commit. */
  async commit(files = {}, message = "change") {
    await this.write(files).git("add", "-A");
    await this.git("commit", "-q", "--allow-empty", "-m", message);
    return await this.git("rev-parse", "HEAD");
  }

  /** Runs wt. A last argument that is an object holds the options of `run`. */
  wt(...args) {
    const options = typeof args.at(-1) === "object" ? args.pop() : {};
    return this.run([WT_BIN, ...args], options);
  }

  async wtJson(...args) {
    return JSON.parse((await this.wt("--json", ...args)).stdout);
  }

  /** `wt new`, as the folder that it printed. */
  async newTask(...args) {
    return this.at((await this.wt("new", ...args)).stdout.trimEnd());
  }

  /** Waits for the background work of this folder's repository. */
  async settle() {
    await this.wt("chores", "--wait");
  }
}

export class Sandbox extends Folder {
  #cleanUps = [];

  constructor({ pool = false, ownDisk = false } = {}) {
    super(undefined, Deno.realPathSync(Deno.makeTempDirSync({ prefix: "wt-test-" })));
    this.box = this;
    this.ownDisk = ownDisk;
    if (ownDisk) {
      new Deno.Command("mount", { args: ["-t", "tmpfs", "tmpfs", this.path] }).outputSync();
    }
    const inherited = INHERITED.map((name) => [name, Deno.env.get(name)]).filter(([, v]) => v);
    this.env = {
      ...Object.fromEntries(inherited),
      PATH: `${this.path}/bin:${Deno.env.get("PATH")}`,
      HOME: `${this.path}/home`,
      DENO_DIR,
      // As root, yarn would use a cache outside the home.
      YARN_CACHE_FOLDER: `${this.path}/home/.cache/yarn`,
      LANG: "C.UTF-8",
      NO_COLOR: "1",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CEILING_DIRECTORIES: this.path,
    };
    this.database = `${this.env.HOME}/.local/state/wt/state.db`;
    this.pool = pool;
    this.userSettings("");
    this.write({
      "home/.gitconfig": "[user]\nname = Test\nemail = test@example.invalid\n" +
        '[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n' +
        "[advice]\ndetachedHead = false\n[maintenance]\nauto = false\n",
    });
  }

  userSettings(toml) {
    this.write({ "home/.config/wt/config.toml": `${this.pool ? "" : "pool.spares = 0\n"}${toml}` });
  }

  /** Puts a shell script on the sandbox's PATH. */
  program(name, script) {
    this.write({ [`bin/${name}`]: `#!/bin/sh\n${script}\n` }, { mode: 0o755 });
  }

  /** A repository with one commit on main, and no remote. */
  async repo(files = {}, name = "app") {
    await this.git("init", "-q", name);
    await this.at(name).commit({ "README.md": "hello\n", ...files }, "first");
    return this.at(name);
  }

  /** A clone of a bare `origin` that has one commit on main. */
  async clone(files = {}, name = "app") {
    const seed = await this.repo(files, `${name}-seed`);
    await this.git("clone", "-q", "--bare", seed.path, `${name}-origin.git`);
    seed.remove();
    await this.git("clone", "-q", `${name}-origin.git`, name);
    return Object.assign(this.at(name), { origin: this.at(`${name}-origin.git`) });
  }

  onCleanUp(cleanUp) {
    this.#cleanUps.push(cleanUp);
  }

  async [Symbol.asyncDispose]() {
    for (const cleanUp of this.#cleanUps.reverse()) await cleanUp();
    // A background worker would write into the folder while it is being deleted.
    const queued = await this.sh("find . -path '*/wt-state/chores/*' -type f", { code: "any" });
    const repositories = new Set(queued.split("\n").map((path) => path.split("/wt-state/")[0]));
    for (const path of repositories) {
      if (path) await this.at(path).wt("chores", "--wait", { code: "any" });
    }
    if (this.ownDisk) await eventually(() => this.at("..").run(["umount", this.path]));
    await eventually(() =>
      this.at("..").run(["sh", "-c", 'chmod -R u+rwx "$0"; rm -rf "$0"', this.path])
    );
  }
}

/** Retries until `check` stops throwing, and returns its value. */
export async function eventually(check, { timeout = 20_000 } = {}) {
  for (const deadline = Date.now() + timeout;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 40));
    }
  }
}

/** Whether a program is on PATH, for tests of tools that a machine may lack. CI has them all. */
export function installed(program) {
  const args = ["-c", 'command -v "$0"', program];
  return Deno.env.has("CI") || new Deno.Command("/bin/sh", { args }).outputSync().success;
}
