import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { type Bench, sourceFiles } from "./fixtures.ts";
import { compare, printHeading, type Side } from "./measure.ts";

/** What wt's hooks add to git's commands, and `wt log` with a long history. */
export async function hooks(bench: Bench): Promise<void> {
  printHeading(`Hooks and history (${bench.git(bench.root, "version")})`);
  const [hooked, empty] = ["hooked", "empty-hooks"]
    .map((name) => bench.repository(name, sourceFiles(200))) as [string, string];
  bench.wt(hooked, "hooks", "install");
  bench.sh(
    empty,
    `mkdir -p .git/hooks; cd .git/hooks
     for hook in post-checkout reference-transaction; do echo '#!/bin/sh' >$hook; chmod +x $hook; done`,
  );
  const cases = {
    "git commit": commit,
    "git rebase, 10 commits": rebase,
    "git fetch, 100 refs": fetch,
  };
  for (const [name, side] of Object.entries(cases)) {
    const [subject, baseline] = [side(bench, hooked), side(bench, empty)];
    const rounds = side === commit ? 41 : 11;
    await compare({ name, against: "empty hooks", subject, baseline, goal: 1.25, rounds });
  }
  await longHistory(bench);
}

function commit(bench: Bench, repo: string): Side {
  return {
    before: (round) => bench.sh(repo, `echo ${round} >changed; git add changed`),
    run: () => bench.git(repo, "commit", "-qm", "change"),
  };
}

function rebase(bench: Bench, repo: string): Side {
  bench.sh(
    repo,
    `git switch -qc topic
     for n in 1 2 3 4 5 6 7 8 9 10; do echo $n >topic$n; git add .; git commit -qm $n; done`,
  );
  return {
    before: (round) =>
      bench.sh(repo, `git branch -f main $(git commit-tree -p main -m ${round} main^{tree})`),
    run: () => bench.git(repo, "rebase", "-q", "main"),
  };
}

function fetch(bench: Bench, repo: string): Side {
  return {
    before: (round) =>
      bench.sh(
        `${repo}.git`,
        `tip=$(git commit-tree -p main -m ${round} main^{tree})
         for n in $(seq 100); do echo "update refs/heads/b$n $tip"; done | git update-ref --stdin`,
      ),
    run: () => bench.git(repo, "fetch", "-q"),
  };
}

async function longHistory(bench: Bench): Promise<void> {
  const repo = bench.repository("long-history", sourceFiles(200));
  const [long, short] = [withEvents(bench, repo, 1_000_000), withEvents(bench, repo, 100)];
  for (const args of [[], ["long-history"], ["--kind", "checkout"], ["--since", "1h"]]) {
    const log = (database: string) => ({
      run: () => bench.wt(repo, "log", "-d", database, ...args),
    });
    const name = `${["wt log", ...args].join(" ")}, a million events`;
    await compare({ name, against: "100 events", subject: log(long), baseline: log(short) });
  }
}

/** A database in which the primary has one event a second, up to now. */
function withEvents(bench: Bench, repo: string, count: number): string {
  const path = join(bench.root, `events-${count}.db`);
  bench.wt(repo, "log", "-d", path);
  const database = new DatabaseSync(path);
  database.prepare(
    `WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < $count)
     INSERT INTO events
       (repositoryId, time, kind, worktreeId, worktree, branch, oldOid, newOid, detail)
     SELECT id, $now - ($count - n) * 1000, iif(n % 100, 'branch-moved', 'checkout'),
       'git:', name, 'main', $oid, $oid, '{}'
     FROM series, repositories`,
  ).run({ count, now: Date.now(), oid: bench.git(repo, "rev-parse", "HEAD") });
  database.close();
  return path;
}
