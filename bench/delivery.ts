import { keepSpares } from "./creation.ts";
import { type Bench, bigRepository, sourceFiles, writeFiles } from "./fixtures.ts";
import { compare, median, printHeading, type Side, time } from "./measure.ts";

const FILES = sourceFiles(50_000);

/** 80 edited files, spread over the whole tree, and 20 new ones. */
function writeDelta(task: string, round: string): void {
  const edited = Object.entries(FILES).filter((_, n) => n % 625 === 0)
    .map(([path, text]) => [path, `${text}// ${round}\n`]);
  writeFiles(task, { ...Object.fromEntries(edited), ...sourceFiles(20, `new-${round}`) });
}

/** Preview, undo and finish of a 100-file delta, in a repository of 50,000 files. */
export async function delivery(bench: Bench): Promise<void> {
  printHeading("Delivery");
  const repo = bigRepository(bench, "delivery");
  keepSpares(bench, repo, 0);
  const wt = (...args: string[]) => bench.wt(repo, ...args);
  let deltas = 0;
  const work = (task: string) => {
    writeDelta(task, `${deltas++}`);
    // Git rereads files that are as new as the index, which no real task's are.
    bench.sh(task, "sleep 1; git status --short");
    bench.settle(repo);
  };
  const task = wt("new", "work");
  work(task);
  const startUps = [];
  for (let n = 0; n < 7; n++) startUps.push(await time({ run: () => wt("path", "work") }));
  const allowance = median(startUps);
  const measure = (name: string, subject: Side) =>
    compare({
      name,
      subject,
      against: "`git status`",
      baseline: {
        before: () => bench.git(repo, "status"),
        run: () => bench.git(repo, "status"),
      },
      goal: 5,
      allowance,
      rounds: 5,
    });

  const [preview, undo] = [() => wt("preview", "work"), () => wt("preview", "--undo")];
  await measure("`wt preview`", { run: preview, after: undo });
  await measure("`wt preview --undo`", { before: preview, run: undo });
  const keep = {
    run: () => wt("finish", "work", "--yes", "--retain", "manual"),
    after: () => work(wt("next", "work")),
  };
  await measure("`wt finish --retain`", keep);
  await measure("`wt finish --retain`, from a preview", { ...keep, before: preview });
  await measure("`wt finish`, with the retirement", {
    before: (round) => work(wt("new", `round-${round}`)),
    run: (round) => wt("finish", `round-${round}`, "--yes"),
    after: () => bench.settle(repo),
  });
}
