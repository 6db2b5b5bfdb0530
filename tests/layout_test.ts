import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { ROOT } from "./support/sandbox.ts";

const FEATURES = ["worktrees", "provision", "retirement", "delivery", "history", "agents"];

function sources(folder) {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap(({ name, isDirectory }) => {
    const path = `${folder}/${name}`;
    if (isDirectory) return sources(path);
    return name.endsWith(".ts") ? { path, text: Deno.readTextFileSync(join(ROOT, path)) } : [];
  });
}

function layerOf(path) {
  const [top, folder] = path.split("/");
  if (top === "cli") return 3;
  return folder === "operations" ? 2 : FEATURES.includes(folder) ? 1 : 0;
}

Deno.test("imports point one way, and features do not import each other", () => {
  const wrong = sources("lib").flatMap(({ path, text }) =>
    [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(([, to]) => join(dirname(path), to))
      .filter((target) =>
        layerOf(target) > layerOf(path) ||
        (layerOf(target) === 1 && layerOf(path) === 1 &&
          target.split("/")[1] !== path.split("/")[1])
      ).map((target) => `${path} -> ${target}`)
  );
  assert.deepEqual(wrong, []);
});

Deno.test("git, SQL and the process's own state each stay in their place", () => {
  const rules = [
    [/[gG]it\.(run|text|lines|fields|succeeds)\(/, "lib/git/"],
    [/[sS]tore\.(run|get|all|exec)[(<]/, "lib/store/"],
    [/Deno\.(env|exit|cwd|args|stdin|stdout|stderr)\b|console\./, "cli/"],
  ];
  const wrong = [...sources("lib"), ...sources("cli")].flatMap(({ path, text }) =>
    rules.filter(([pattern, home]) => pattern.test(text) && !path.startsWith(home))
      .map(([pattern]) => `${path}: ${pattern.exec(text)[0]}`)
  );
  assert.deepEqual(wrong, []);
});
