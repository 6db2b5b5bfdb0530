// Bundles wt into dist/, and writes dist/wt, which runs the bundle with this Deno.
import { fileURLToPath } from "node:url";
import { selfCommand } from "../cli/process_context.ts";
import { shellQuote } from "../lib/system/text.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const bundle = `${root}dist/bundle`;

await Deno.remove(bundle, { recursive: true }).catch(() => {});
// Split, so that a command loads only its own code. Never minified: the minifier inlines a `using`
// variable that is read once, and then a lock is never released.
const { success } = await new Deno.Command(Deno.execPath(), {
  args: [
    "bundle",
    "-q",
    "--code-splitting",
    "--import-map",
    "scripts/bundle_imports.json",
    "--outdir",
    bundle,
    "cli/main.ts",
  ],
  cwd: root,
}).spawn().status;
if (!success) Deno.exit(1);

// At start Deno reads every module that a literal `import()` names, so none may be literal.
for (const { name } of Deno.readDirSync(bundle)) {
  const code = Deno.readTextFileSync(`${bundle}/${name}`);
  const lazy = code.replace(/\bimport\(("\.\/[^"]+")\)/g, "import(String($1))");
  Deno.writeTextFileSync(`${bundle}/${name}`, lazy);
}

const run = selfCommand(`${bundle}/main.js`);
const launcher = `#!/bin/sh\nexec ${run.map(shellQuote).join(" ")} "$@"\n`;
Deno.writeTextFileSync(`${root}dist/wt`, launcher, { mode: 0o755 });
