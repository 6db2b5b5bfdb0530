/**
 * Puts a stand-in for an agent on PATH. It records each call, then runs `script`.
 * Returns a function that gives the calls so far, as `{ args, cwd, env }`.
 */
export function standIn(box, name, script = "") {
  const calls = box.at("calls", name).write({ ".keep": "" });
  box.program(
    name,
    `call=$(mktemp -d '${calls.path}/.XXXXXX')
for word in "$@"; do printf '%s\\0' "$word"; done > "$call/args"
pwd -P > "$call/cwd"; env > "$call/env"
mv "$call" '${calls.path}'/$$
${script}`,
  );
  return () =>
    calls.list().filter((name) => !name.startsWith(".")).sort((a, b) => a - b).map((call) => ({
      args: calls.read(`${call}/args`).split("\0").slice(0, -1),
      cwd: calls.read(`${call}/cwd`).trimEnd(),
      env: Object.fromEntries(calls.read(`${call}/env`).split("\n").map((line) => line.split("="))),
    }));
}

/** Shell text that waits until `open()` is called, or the sandbox is cleaned up. */
export function gate(box, name = "gate") {
  const open = () => void box.write({ [name]: "" });
  box.onCleanUp(open);
  return {
    open,
    wait: `until [ -e '${box.path}/${name}' ] || [ ! -d '${box.path}' ]; do sleep 0.05; done`,
  };
}

/** Gives the sandbox a default tmux server of its own, and returns a function that drives it. */
export function privateTmux(box) {
  box.env.TMUX_TMPDIR = box.path;
  box.onCleanUp(() => box.run(["tmux", "kill-server"], { code: "any" }));
  return async (...args) => (await box.run(["tmux", ...args])).stdout.trimEnd();
}

export const NO_NAMING = "naming.enabled = false\n";
