import { keepSpares } from "./creation.ts";
import { type Bench, bigRepository, WT } from "./fixtures.ts";
import { addBranches, labelOf, life } from "./life.ts";

/** Prints the largest resident set of a command or of any process that it waited for, in MB. */
const PEAK = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))`;

/** The peak memory of every command, with 50,000 files and 10,000 branches. */
export function memory(bench: Bench): void {
  const repo = bigRepository(bench);
  addBranches(bench, repo, 10_000);
  keepSpares(bench, repo, 1);
  const peaks = life("work").map((args) => {
    const megabytes = Number(bench.run(repo, "python3", "-c", PEAK, WT, ...args));
    bench.settle(repo);
    return { label: labelOf(args), megabytes };
  }).sort((a, b) => b.megabytes - a.megabytes);
  const listed = peaks.map(({ label, megabytes }) => `${label} ${megabytes.toFixed(0)}`);
  console.log(`\n### Memory\n\nPeak MB, against a goal of 150: ${listed.join(", ")}.`);
}
