import { readAtMost } from "../../lib/system/bounded_read.ts";
import type { Terminal } from "./terminal.ts";

/** The text of a file, or of stdin for "-". Call it before anything is changed. */
export async function readInput(
  ui: Terminal,
  path: string,
  limit: number,
  subject: string,
): Promise<string> {
  // A read cannot be told to stop.
  using _signals = ui.divertSignals(() => Deno.exit(130));
  const stream = path === "-" ? borrowStdin() : (await Deno.open(path)).readable;
  return new TextDecoder().decode(await readAtMost(stream, limit, subject));
}

/** `Deno.stdin.readable` closes stdin at its end, and an agent may still have to inherit it. */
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
