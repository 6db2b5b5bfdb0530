import { usageError } from "../../lib/errors.ts";
import { defineCommand, flag } from "../command.ts";
import bashCompletion from "../shell/completion.bash" with { type: "text" };
import zshCompletion from "../shell/completion.zsh" with { type: "text" };
import shellFunction from "../shell/function.sh" with { type: "text" };
import fish from "../shell/init.fish" with { type: "text" };

const SCRIPTS = new Map([
  ["bash", `${shellFunction}\n${bashCompletion}`],
  ["zsh", `${shellFunction}\n${zshCompletion}`],
  ["fish", fish],
]);

function commandName(text: string): string {
  if (/^\w[\w-]*$/.test(text)) return text;
  throw new Error("expected a command's name: letters, digits, - and _");
}

export default defineCommand({
  description: `With it, new, open and restore change to the worktree, the shell steps out of
one that is removed, and Tab completes commands, flags and names.`,
  examples: [
    ['eval "$(wt shell-init bash)"', "In ~/.bashrc"],
    ['eval "$(wt shell-init zsh)"', "In ~/.zshrc"],
    ["wt shell-init fish | source", "In ~/.config/fish/config.fish"],
  ],
  args: [{ name: "shell", brief: "bash, zsh or fish", required: true }],
  flags: {
    name: flag.parsed("command", "The name that wt is installed under (default: wt)", commandName),
  },
  run({ flags, args: [shell], ui }) {
    const script = SCRIPTS.get(shell!)?.replaceAll("__NAME__", flags.name ?? "wt");
    if (!script) {
      throw usageError(`There is no script for "${shell}"`, { hint: "Name bash, zsh or fish." });
    }
    return Promise.resolve(ui.result({ shell, script }, () => ui.write(script)));
  },
});
