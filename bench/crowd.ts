import { keepSpares } from "./creation.ts";
import { type Bench, sourceFiles } from "./fixtures.ts";
import { addBranches, labelOf, life } from "./life.ts";
import { addTasks, statusLoop } from "./looking.ts";
import { compare, median, printHeading, printRow, time } from "./measure.ts";

const ROUNDS = 3;

/** Every command with 200 worktrees and 10,000 branches, against a tenth of each. */
export async function crowd(bench: Bench): Promise<void> {
  printHeading("200 worktrees and 10,000 branches");
  const [crowded, usual] = [200, 20].map((worktrees) => {
    const repo = bench.repository(`with-${worktrees}`, sourceFiles(200));
    addBranches(bench, repo, worktrees * 50);
    addTasks(bench, repo, worktrees);
    keepSpares(bench, repo, 1);
    return repo;
  }) as [string, string];

  const times = life("").map(() => ({ [crowded]: [] as number[], [usual]: [] as number[] }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [step, args] of life(`life-${round}`).entries()) {
      for (const repo of [crowded, usual]) {
        const side = { run: () => bench.wt(repo, ...args), after: () => bench.settle(repo) };
        const elapsed = await time(side);
        if (round > 0) times[step]![repo]!.push(elapsed);
      }
    }
  }
  for (const [step, args] of life("").entries()) {
    const [subject, baseline] = [median(times[step]![crowded]!), median(times[step]![usual]!)];
    const ratio = (subject / baseline).toFixed(2);
    printRow(labelOf(args), subject.toFixed(0), "a tenth of each", baseline.toFixed(0), ratio, "");
  }
  await compare({
    name: "`wt list`",
    subject: { run: () => bench.wt(crowded, "list") },
    against: "a shell loop",
    baseline: statusLoop(bench, crowded),
    rounds: ROUNDS,
  });
}
