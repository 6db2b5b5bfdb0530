import { resolve } from "node:path";
import { failure, usageError } from "../../lib/errors.ts";
import { TASK_LIMIT } from "../../lib/operations/create.ts";
import { readAtMost } from "../../lib/system/bounded_read.ts";
import { unlessMissing } from "../../lib/system/files.ts";
import type { Invocation } from "../command.ts";

/** The text of a file, or of stdin for "-". */
export async function readPromptFile({ context, ui }: Invocation, file: string): Promise<string> {
  const path = file === "-" ? "/dev/stdin" : resolve(context.cwd, file);
  if (file !== "-" && unlessMissing(() => Deno.statSync(path))?.isDirectory !== false) {
    throw failure("missing_file", `There is no file at ${path}`, {
      hint: "Give --prompt-file a text file, or - to read stdin.",
    });
  }
  // Nothing has been changed yet, and a read cannot be told to stop.
  using _signals = ui.divertSignals(() => Deno.exit(130));
  const stream = file === "-" ? borrowStdin() : (await Deno.open(path)).readable;
  const text = new TextDecoder().decode(await readAtMost(stream, TASK_LIMIT, "The prompt"));
  if (text.includes("\0") || text.trim() === "") {
    throw usageError(`The prompt in ${path} is empty, or is not UTF-8 text`, {
      hint: "Save the task as UTF-8, then run the command again.",
    });
  }
  return text;
}

/** `Deno.stdin.readable` closes stdin at its end, and the agent is still to inherit it. */
function borrowStdin(): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const buffer = new Uint8Array(65_536);
      const size = await Deno.stdin.read(buffer);
      if (size === null) controller.close();
      else controller.enqueue(buffer.slice(0, size));
    },
  }, { highWaterMark: 0 });
}
