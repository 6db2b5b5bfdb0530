// Times whole processes in pairs, so that both sides of a ratio meet the same machine.

export interface Side {
  /** Not timed. */
  before?: (round: number) => unknown;
  run: (round: number) => unknown;
  /** Not timed. */
  after?: (round: number) => unknown;
}

export interface Comparison {
  name: string;
  /** What `baseline` does. */
  against: string;
  subject: Side;
  baseline: Side;
  /** The most that subject / baseline may be. Without it the figure is only reported. */
  goal?: number;
  /** Milliseconds that the goal allows on top, such as start-up. */
  allowance?: number;
  rounds?: number;
}

export interface Measured {
  subject: number;
  baseline: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}

export async function time(side: Side, round = 0): Promise<number> {
  await side.before?.(round);
  const start = performance.now();
  await side.run(round);
  const elapsed = performance.now() - start;
  await side.after?.(round);
  return elapsed;
}

/** Prints one table row with the medians and their ratio. The first round warms caches. */
export async function compare(comparison: Comparison): Promise<Measured> {
  const { name, against, goal, allowance = 0, rounds = 7 } = comparison;
  const times = { subject: [] as number[], baseline: [] as number[] };
  for (let round = 0; round <= rounds; round++) {
    const order = ["subject", "baseline"] as const;
    for (const side of round % 2 ? order : order.toReversed()) {
      const elapsed = await time(comparison[side], round);
      if (round > 0) times[side].push(elapsed);
    }
  }
  const [subject, baseline] = [median(times.subject), median(times.baseline)];
  const verdict = goal === undefined
    ? ""
    : `${goal.toFixed(2)}${allowance ? ` + ${allowance.toFixed(0)} ms` : ""}: ` +
      (subject <= goal * baseline + allowance ? "met" : "missed");
  const ratio = (subject / baseline).toFixed(2);
  printRow(name, subject.toFixed(0), against, baseline.toFixed(0), ratio, verdict);
  return { subject, baseline };
}

export function printHeading(title: string): void {
  console.log(`\n### ${title}\n`);
  printRow("Case", "ms", "Baseline", "ms", "Ratio", "Goal");
  printRow(...Array<string>(6).fill("---"));
}

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}
