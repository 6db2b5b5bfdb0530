// Bundles wt into dist/, and writes dist/wt, which runs the bundle with this Deno.
import { fileURLToPath } from "node:url";
import { selfCommand } from "../cli/process_context.ts";
import { shellQuote } from "../lib/system/text.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const bundle = `${root}dist/bundle`;

await Deno.remove(bundle, { recursive: true }).catch(() => {});
// Split, so that a command loads only its own code.
const { success } = await new Deno.Command(Deno.execPath(), {
  args: ["bundle", "-q", "--minify", "--code-splitting", "--outdir", bundle, "cli/main.ts"],
  cwd: root,
}).spawn().status;
if (!success) Deno.exit(1);

const run = selfCommand(`${bundle}/main.js`);
const launcher = `#!/bin/sh\nexec ${run.map(shellQuote).join(" ")} "$@"\n`;
Deno.writeTextFileSync(`${root}dist/wt`, launcher, { mode: 0o755 });
