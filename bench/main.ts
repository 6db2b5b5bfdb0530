// Runs the named suites, or all of them, and prints Markdown tables.
import { creation } from "./creation.ts";
import { delivery } from "./delivery.ts";
import { Bench } from "./fixtures.ts";
import { hooks } from "./hooks.ts";
import { looking } from "./looking.ts";
import { memory } from "./memory.ts";
import { crowd } from "./crowd.ts";
import { variety } from "./variety.ts";

const SUITES: Record<string, (bench: Bench) => unknown> = {
  creation,
  looking,
  delivery,
  hooks,
  crowd,
  variety,
  memory,
};

const names = Deno.args.length > 0 ? Deno.args : Object.keys(SUITES);
const unknown = names.find((name) => !SUITES[name]);
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(", ")}`);
  Deno.exit(2);
}
for (const name of names) {
  using bench = new Bench();
  await SUITES[name]!(bench);
}
