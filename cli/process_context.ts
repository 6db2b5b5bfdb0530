import { isAbsolute, resolve } from "node:path";
import { type Context, type ContextOptions, createContext } from "../lib/context.ts";
import { failure } from "../lib/errors.ts";
import { unlessMissing } from "../lib/system/files.ts";

/** The command that runs wt again, given the URL of its entry module. */
export function selfCommand(entry: string): Context["self"] {
  if (!Deno.build.standalone) {
    return [Deno.execPath(), "run", "-A", "-q", "--no-config", "--no-lock", entry];
  }
  if (entry === Deno.mainModule) return [Deno.execPath()];
  // The executable is somebody else's program, with wt as a library inside it.
  throw failure("missing_self", "wt cannot start its background work from a compiled program", {
    hint: 'Pass the command of an installed wt as the option `self`, such as ["wt"].',
  });
}

/** A context from this process's folder and environment, unless the options give others. */
export function processContext(entry: string, options: Partial<ContextOptions> = {}): Context {
  const { cwd: given = "." } = options;
  const cwd = unlessMissing(() => resolve(isAbsolute(given) ? "/" : Deno.cwd(), given));
  if (cwd === undefined || !unlessMissing(() => Deno.statSync(cwd))?.isDirectory) {
    throw failure("missing_folder", `${cwd ?? "The current folder"} does not exist`, {
      hint: "Change to an existing folder, or name one with `-C <dir>`.",
    });
  }
  const env = options.env ?? Deno.env.toObject();
  return createContext({ ...options, cwd, env, self: options.self ?? selfCommand(entry) });
}
