import assert from "node:assert/strict";
import { eventually, WT_BIN } from "./sandbox.ts";

let terminals = 0;

/** A real terminal: a shell in a tmux server of its own, with `wt` on PATH. */
export async function openTerminal(folder, { columns = 80, rows = 40, shell = "/bin/sh" } = {}) {
  const { box } = folder;
  box.program("wt", `exec '${WT_BIN}' "$@"`);
  const socket = `${box.path}/tmux-${++terminals}`;
  const command = ["tmux", "-u", "-f", "/dev/null", "-S", socket];
  const tmux = async (...args) => (await box.run([...command, ...args])).stdout;
  const size = ["-x", `${columns}`, "-y", `${rows}`];
  await tmux("new-session", "-d", ...size, "-c", folder.path, `exec env PS1='$ ' ${shell}`);
  box.onCleanUp(() => box.run([...command, "kill-server"], { code: "any" }));

  const terminal = {
    tmux,
    screen: async () => (await tmux("capture-pane", "-p", "-J")).trimEnd(),
    /** Presses keys by their tmux names: "Enter", "Down", "Space", "C-c". */
    press: (...keys) => tmux("send-keys", ...keys),
    async type(line) {
      await tmux("send-keys", "-l", line);
      await terminal.press("Enter");
    },
    /** Types a command. When it ends, the screen shows `[exit N]`. */
    run: (line) => terminal.type(`clear; ${line}; echo "[exit $?]"`),
    /** Waits until the screen matches, and returns it. */
    waitFor: (pattern) =>
      eventually(async () => {
        const screen = await terminal.screen();
        assert.match(screen, pattern);
        return screen;
      }),
  };
  await terminal.waitFor(/\S/);
  return terminal;
}
