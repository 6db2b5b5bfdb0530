import { isWithin, realPath } from "../../lib/system/files.ts";
import type { Invocation } from "../command.ts";

/** Asks the shell function from `wt shell-init`, if that called us, to change to a folder. */
export function moveShellTo(_invocation: Invocation, path: string): void {
  // The context lacks the variable, so that no program that wt starts can move the user's shell.
  const file = Deno.env.get("WT_CD_FILE");
  if (file) Deno.writeTextFileSync(file, path);
}

/** Call after removing a checkout, so that the user's shell is not left in a folder that is gone. */
export function stepOutOf(invocation: Invocation, removed: string, refuge: string): void {
  // With -C, the context's folder is not the shell's.
  const { env, cwd } = invocation.context;
  if (isWithin(realPath(env.PWD ?? cwd), removed)) moveShellTo(invocation, refuge);
}
