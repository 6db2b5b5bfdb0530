import { failure } from "../errors.ts";
import { formatBytes } from "./text.ts";

/** Reads a stream to its end, and gives up as soon as it passes the limit. */
export async function readAtMost(
  stream: ReadableStream<Uint8Array>,
  limit: number,
  subject: string,
): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > limit) {
      throw failure("too_large", `${subject} is longer than the limit of ${formatBytes(limit)}`, {
        hint: "Send less, or put the details in a file and name that file.",
      });
    }
    chunks.push(chunk);
  }
  return await new Blob(chunks as BlobPart[]).bytes();
}
