import type { Invocation } from "../command.ts";

/** Asks the shell function from `wt shell-init`, if that called us, to change to a folder. */
export function moveShellTo({ context }: Invocation, path: string): void {
  if (context.env.WT_CD_FILE) Deno.writeTextFileSync(context.env.WT_CD_FILE, path);
}

/** Call after removing a checkout, so that the user's shell is not left in a folder that is gone. */
export function stepOutOf(invocation: Invocation, removed: string, refuge: string): void {
  const { cwd } = invocation.context;
  if (cwd === removed || cwd.startsWith(`${removed}/`)) moveShellTo(invocation, refuge);
}
