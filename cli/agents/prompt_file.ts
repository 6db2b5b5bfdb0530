import { resolve } from "node:path";
import { failure, usageError } from "../../lib/errors.ts";
import { TASK_LIMIT } from "../../lib/operations/create.ts";
import { unlessMissing } from "../../lib/system/files.ts";
import type { Invocation } from "../command.ts";
import { readInput } from "../ui/input.ts";

/** The text of a file, or of stdin for "-". */
export async function readPromptFile({ context, ui }: Invocation, file: string): Promise<string> {
  const path = file === "-" ? file : resolve(context.cwd, file);
  if (file !== "-" && unlessMissing(() => Deno.statSync(path))?.isDirectory !== false) {
    throw failure("missing_file", `There is no file at ${path}`, {
      hint: "Give --prompt-file a text file, or - to read stdin.",
    });
  }
  const text = await readInput(ui, path, TASK_LIMIT, "The prompt");
  if (text.trim() !== "" && !text.includes("\0")) return text;
  throw usageError(`The prompt in ${file === "-" ? "stdin" : path} is empty, or not UTF-8 text`, {
    hint: "Save the task as UTF-8, then run the command again.",
  });
}
