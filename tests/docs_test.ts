import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { generatedFiles } from "../scripts/generated_files.ts";
import { ROOT, sandboxTest, WT_BIN } from "./support/sandbox.ts";

const pages = [
  "README.md",
  ...[...Deno.readDirSync(`${ROOT}/docs`)].map(({ name }) => `docs/${name}`),
];
const read = (path) => Deno.readTextFileSync(join(ROOT, path));

for (const page of pages) {
  const script = [...read(page).matchAll(/^```(sh|ts)\n(.*?)^```$/gms)].map(([, language, code]) =>
    language === "sh" ? code : `cat > ../example.ts <<'TS'\n${code}TS\ndeno run -A ../example.ts\n`
  ).join("").replaceAll('"./wt/mod.ts"', JSON.stringify(`${ROOT}/mod.ts`));
  if (script === "") continue;
  sandboxTest(`the examples in ${page} run`, async (box) => {
    box.program("wt", `exec '${WT_BIN}' "$@"`);
    box.program("deno", `exec '${Deno.execPath()}' "$@"`);
    await (await box.clone()).sh(`set -x\n${script}`);
  }, { pool: true });
}

Deno.test("links between the pages lead to a file and a heading", () => {
  for (const page of pages) {
    for (const [, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = read(file ? join(dirname(page), file) : page);
      const anchors = [...target.matchAll(/^#+ (.*)/gm)]
        .map(([, title]) => title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-"));
      assert.ok(!anchor || anchors.includes(anchor), `${page}: ${file}#${anchor}`);
    }
  }
});

Deno.test("the generated files are current; `deno task generate` rewrites them", async () => {
  for (const [path, content] of Object.entries(await generatedFiles())) {
    assert.equal(read(path), content, path);
  }
});

Deno.test("every command's help fits 80 columns", () => {
  const help = read("docs/commands.md").split("\n");
  assert.deepEqual(help.filter((line) => line.length > 80), []);
});
