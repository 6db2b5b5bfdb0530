import { join } from "node:path";
import { appRepository, type Bench, bigRepository } from "./fixtures.ts";
import { compare, printHeading, printRow, type Side, time } from "./measure.ts";

/** `wt new` from a spare, from the cache and from nothing, and `wt retire`. */
export async function creation(bench: Bench): Promise<void> {
  printHeading("Creating and removing");
  const app = appRepository(bench);
  await fromSpare(bench, "app", app);
  await withoutSpare(bench, "app", app);
  await retire(bench, "app", app);

  const scripted = appRepository(bench, "scripted", { postinstall: "true" });
  await fromSpare(bench, "app with a postinstall script", scripted);
  await withoutSpare(bench, "app with a postinstall script", scripted, { cachedOnly: true });
  const refresh = { run: () => bench.run(scripted, "npm", "install", "--no-save", "--offline") };
  await time(refresh);
  printRow("that refresh alone", (await time(refresh)).toFixed(0), "", "", "", "");

  const big = bigRepository(bench);
  await fromSpare(bench, "big", big);
  await withoutSpare(bench, "big", big);
  await retire(bench, "big", big);
}

/** Plain git, then a way to get dependencies. The checkout is removed again, untimed. */
export function byHand(bench: Bench, repo: string, dependencies: string): Side {
  const path = join(bench.root, "by-hand");
  const install = dependencies === "cp -a" ? `cp -a '${repo}/node_modules' .` : dependencies;
  return {
    run: () =>
      bench.sh(
        repo,
        `git worktree add -q -b by-hand '${path}' origin/main; cd '${path}'
         if [ -e package.json ]; then ${install}; fi`,
      ),
    after: () =>
      bench.sh(repo, `git worktree remove --force '${path}'; git branch -qD by-hand; sync`),
  };
}

export function wtNew(bench: Bench, repo: string, before: () => void): Side {
  let path = "";
  return {
    before,
    run: () => path = bench.wt(repo, "new", "add history search"),
    after() {
      bench.settle(repo);
      bench.wt(repo, "retire", path, "--yes");
      bench.settle(repo);
    },
  };
}

export function keepSpares(bench: Bench, repo: string, spares: number): void {
  Deno.writeTextFileSync(join(repo, "worktree.toml"), `pool.spares = ${spares}\n`);
  bench.wt(repo, "pool", "fill");
  bench.run(repo, "sync");
}

async function fromSpare(bench: Bench, name: string, repo: string): Promise<void> {
  await compare({
    name: `\`wt new\` from a spare, ${name}`,
    subject: wtNew(bench, repo, () => keepSpares(bench, repo, 1)),
    against: "add + `cp -a`",
    baseline: byHand(bench, repo, "cp -a"),
    goal: name.includes("script") ? undefined : 1 / 10,
    rounds: 5,
  });
  const refill = {
    before: () => bench.sh(repo, `rm -rf '${repo}'.worktrees/.wt-*; sync`),
    run: () => bench.wt(repo, "pool", "fill"),
  };
  printRow(`background: one spare, ${name}`, (await time(refill)).toFixed(0), "", "", "", "");
}

async function withoutSpare(
  bench: Bench,
  name: string,
  repo: string,
  { cachedOnly = false } = {},
): Promise<void> {
  const installs = name !== "big";
  const cached = wtNew(bench, repo, () => keepSpares(bench, repo, 0));
  const goals = installs ? { "npm ci": 1 / 8, "cp -a": 1 } : { "cp -a": 1 };
  for (const [way, goal] of Object.entries(goals)) {
    await compare({
      name: `\`wt new\`, no spare${installs ? ", cached" : ""}, ${name}`,
      subject: cached,
      against: installs ? `add + \`${way}\`` : "add",
      baseline: byHand(bench, repo, way),
      goal: cachedOnly ? undefined : goal,
      rounds: 3,
    });
  }
  if (!installs || cachedOnly) return;
  await compare({
    name: `\`wt new\`, nothing cached, ${name}`,
    subject: wtNew(bench, repo, () => bench.wt(repo, "pool", "drain") && bench.run(repo, "sync")),
    against: "add + `npm ci`",
    baseline: byHand(bench, repo, "npm ci"),
    goal: 1.1,
    rounds: 3,
  });
}

async function retire(bench: Bench, name: string, repo: string): Promise<void> {
  keepSpares(bench, repo, 0);
  let path = "";
  const before = () => {
    path = bench.wt(repo, "new", "to remove");
    // As in a worktree that has been worked in, the index is newer than the files.
    bench.sh(path, "sleep 1; git status --short");
    bench.settle(repo);
  };
  const after = () => bench.settle(repo);
  await compare({
    name: `\`wt retire\`, ${name}`,
    subject: { before, run: () => bench.wt(repo, "retire", path, "--yes"), after },
    against: "`git worktree remove`",
    baseline: { before, run: () => bench.git(repo, "worktree", "remove", path), after },
    goal: 1 / 5,
    rounds: 3,
  });
}
