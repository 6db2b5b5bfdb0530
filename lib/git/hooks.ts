import type { Git } from "./git.ts";

/** The first git whose settings can hold hooks. */
export const CONFIG_HOOKS_SINCE = 2054;

/** Where git looks for hook files when it runs in this folder. */
export function hooksFolder(git: Git): Promise<string> {
  return git.text(["rev-parse", "--path-format=absolute", "--git-path", "hooks"]);
}

/** Needs the repository lock. The command comes first, because git fails on an event without one. */
export async function setConfigHook(
  git: Git,
  name: string,
  { event, command }: { event: string; command: string },
): Promise<void> {
  await git.run(["config", "--local", "--replace-all", `hook.${name}.command`, command]);
  await git.run(["config", "--local", "--replace-all", `hook.${name}.event`, event]);
}

/** Needs the repository lock. */
export async function removeConfigHook(git: Git, name: string): Promise<void> {
  await git.run(["config", "--local", "--remove-section", `hook.${name}`]);
}
