import assert from "node:assert/strict";
import { parseSettings } from "../../../lib/config/parse.ts";

function faultOf(text) {
  try {
    parseSettings({ path: "worktree.toml", text }, "project");
  } catch (error) {
    assert.equal(error.code, "invalid_settings");
    return error.evidence.join("\n");
  }
  assert.fail(`accepted: ${text}`);
}

Deno.test("a fault is named by its key, with the nearest valid one", () => {
  assert.match(faultOf('setpu = "x"'), /"setpu"; did you mean "setup"/);
  assert.match(faultOf("[pool]\nspare = 1"), /did you mean "pool\.spares"/);
  assert.match(faultOf('install = { run = "x", ouputs = [] }'), /did you mean "install\.outputs"/);
  assert.match(faultOf('[pool]\nsetup = "x"'), /move "setup" above/);
  assert.match(faultOf('base_dir = "/x"'), /only be set in your own config\.toml/);
  assert.match(faultOf('ports = "PORT"'), /^ports: expected array/);
  assert.match(faultOf('ports = ["PATH"]'), /^ports: must be a variable name of its own/);
  assert.match(faultOf('install = "npm ci"'), /^install: must be true, false or/);
  assert.match(faultOf("pool.spares = -1"), /^pool\.spares: /);
});

Deno.test("a syntax error names its line, and a lookalike character", () => {
  assert.match(faultOf("fetch = true\nsetup = \u201cx\u201d"), /^line 2,[^]*U\+201C/);
});

Deno.test("paths that leave the project or enter .git are refused", () => {
  for (const key of ["link = [%]", "disposable = [%]", 'install = { run = "x", outputs = [%] }']) {
    for (const path of ["/etc", "~/x", "a/../../b", ".git/hooks", "a/.GIT", ".", "", "*", " a"]) {
      assert.match(faultOf(key.replace("%", JSON.stringify(path))), / must /);
    }
  }
});
