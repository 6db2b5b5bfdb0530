// Rewrites the files that are generated from the source.
import { generatedFiles } from "./generated_files.ts";

for (const [path, content] of Object.entries(await generatedFiles())) {
  Deno.writeTextFileSync(new URL(`../${path}`, import.meta.url), content);
}
