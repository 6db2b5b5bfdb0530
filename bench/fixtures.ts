import { dirname, join, resolve } from "node:path";

export const WT = resolve(Deno.env.get("WT_BIN") ?? join(import.meta.dirname!, "../dist/wt"));

/** A disposable folder with a home of its own, in which a benchmark runs programs. */
export class Bench implements Disposable {
  readonly root: string = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "wt-bench-" }));
  readonly env: Record<string, string> = {
    PATH: Deno.env.get("PATH")!,
    HOME: join(this.root, "home"),
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };

  constructor() {
    writeFiles(this.root, {
      "home/.gitconfig": "[user]\nname = Bench\nemail = bench@example.invalid\n" +
        "[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
    });
  }

  /** Runs a program to its end and returns its output. It must succeed. */
  run(cwd: string, program: string, ...args: string[]): string {
    const options = { args, cwd, env: this.env, clearEnv: true };
    const { success, stdout, stderr } = new Deno.Command(program, options).outputSync();
    const decoder = new TextDecoder();
    if (success) return decoder.decode(stdout).trimEnd();
    throw new Error(`${program} ${args.join(" ")}\n${decoder.decode(stderr)}`);
  }

  git(cwd: string, ...args: string[]): string {
    return this.run(cwd, "git", ...args);
  }

  wt(cwd: string, ...args: string[]): string {
    return this.run(cwd, WT, ...args);
  }

  sh(cwd: string, script: string): string {
    return this.run(cwd, "/bin/sh", "-ec", script);
  }

  /** Waits for wt's background work and for the disk, so that neither runs into a timing. */
  settle(cwd: string): void {
    this.wt(cwd, "chores", "--wait");
    this.run(cwd, "sync");
  }

  /** A packed clone, with an origin, of one commit with these files. Returns its path. */
  repository(
    name: string,
    files: Record<string, string>,
    prepare?: (path: string) => void,
  ): string {
    const path = join(this.root, name);
    writeFiles(path, files);
    prepare?.(path);
    this.sh(
      path,
      `git init -q; git add -A; git commit -qm first; git gc -q
       git clone -q --bare . ../${name}.git; git remote add origin ../${name}.git
       git fetch -q origin; git remote set-head origin main; git branch -qu origin/main
       sleep 1; git status --short`,
    );
    return path;
  }

  [Symbol.dispose](): void {
    this.run("/", "rm", "-rf", this.root);
  }
}

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(root, name)), { recursive: true });
    Deno.writeTextFileSync(join(root, name), content);
  }
}

/** Source files of about 2 KB, twenty to a folder, two folders deep. */
export function sourceFiles(count: number, prefix = "src"): Record<string, string> {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [
    `${prefix}/area${Math.floor(n / 400)}/part${Math.floor(n / 20) % 20}/file${n}.js`,
    Array.from({ length: 50 }, (_, line) => `export const value${line} = "${prefix} ${n}";\n`).join(
      "",
    ),
  ]));
}

const LOCAL_FILES = {
  ".gitignore": ".env\nnode_modules/\n",
  ".worktreeinclude": ".env\n",
  ".env": "SECRET=1\n",
};

/** 50,000 tracked files and no dependencies. */
export function bigRepository(bench: Bench, name = "big"): string {
  return bench.repository(name, { ...LOCAL_FILES, ...sourceFiles(50_000) });
}

/** 2,800 tracked files, 340 of them tarballs that put 17,000 files in `node_modules`. */
export function appRepository(bench: Bench, name = "app", scripts = {}): string {
  const dependencies = packedDependencies(bench, name, 340, 49);
  const manifest = JSON.stringify({ name, version: "1.0.0", scripts, dependencies });
  const files = { ...LOCAL_FILES, ...sourceFiles(2456), "package.json": manifest };
  return bench.repository(name, files, (path) => bench.run(path, "npm", "install"));
}

/** Packs packages into the `vendor` folder of a repository to be, and returns them as a `dependencies` table. */
export function packedDependencies(
  bench: Bench,
  repository: string,
  packages: number,
  filesEach: number,
): Record<string, string> {
  const folder = join(bench.root, repository, "vendor");
  const names = Array.from({ length: packages }, (_, n) => `dependency-${n}`);
  for (const name of names) {
    writeFiles(join(folder, name, "package"), {
      ...sourceFiles(filesEach, name),
      "package.json": JSON.stringify({ name, version: "1.0.0" }),
    });
  }
  bench.sh(folder, 'for name in *; do tar czf "$name.tgz" -C "$name" package; rm -r "$name"; done');
  return Object.fromEntries(names.map((name) => [name, `file:vendor/${name}.tgz`]));
}
