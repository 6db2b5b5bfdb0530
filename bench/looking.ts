import { join } from "node:path";
import { keepSpares } from "./creation.ts";
import { appRepository, type Bench, bigRepository } from "./fixtures.ts";
import { compare, printHeading, type Side } from "./measure.ts";

export function emptyScript(bench: Bench): Side {
  const script = join(bench.root, "empty.js");
  Deno.writeTextFileSync(script, "");
  return { run: () => bench.run(bench.root, Deno.execPath(), "run", script) };
}

/** What a user would write in place of `wt list`. */
export function statusLoop(bench: Bench, repo: string): Side {
  const loop = `git worktree list --porcelain | sed -n 's/^worktree //p' | while read -r path; do
    git -C "$path" status --porcelain
    git -C "$path" rev-list --left-right --count HEAD...origin/main
  done`;
  return { run: () => bench.sh(repo, loop) };
}

/** Worktrees that have each been worked in: one commit, and one changed file. */
export function addTasks(bench: Bench, repo: string, count: number): void {
  keepSpares(bench, repo, 0);
  const paths = Array.from(
    { length: count },
    (_, n) => bench.wt(repo, "new", `task ${n}`, "--no-setup"),
  );
  bench.sh(repo, "sleep 1");
  for (const [n, path] of paths.entries()) {
    bench.sh(
      path,
      `echo 1 > task${n}.txt; git add .; git commit -qm work; echo 2 > task${n}.txt; git status -s`,
    );
  }
  bench.settle(repo);
}

/** `wt list`, and the commands whose time is all start-up. */
export async function looking(bench: Bench): Promise<void> {
  printHeading("Looking");
  const repos = { app: appRepository(bench), big: bigRepository(bench) };
  for (const [name, repo] of Object.entries(repos)) {
    addTasks(bench, repo, 20);
    await compare({
      name: `\`wt list\`, 20 worktrees, ${name}`,
      subject: { run: () => bench.wt(repo, "list") },
      against: "a shell loop",
      baseline: statusLoop(bench, repo),
      goal: 1 / 1.3,
    });
  }
  const commands = {
    "`wt path`": ["path", "task-7"],
    "`wt --help`": ["--help"],
    "completing a command": ["complete", "--", "re"],
    "completing a name": ["complete", "--", "retire", "ta"],
  };
  for (const [name, args] of Object.entries(commands)) {
    await compare({
      name,
      subject: { run: () => bench.wt(repos.app, ...args) },
      against: "an empty Deno script",
      baseline: emptyScript(bench),
      goal: 2,
      rounds: 41,
    });
  }
}
