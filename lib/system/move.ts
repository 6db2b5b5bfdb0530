import { dirname } from "node:path";
import type { Context } from "../context.ts";
import { failure, knownFault } from "../errors.ts";
import { exists, removeTree } from "./files.ts";
import { capture } from "./process.ts";
import { nonEmptyLines } from "./text.ts";

/**
 * Moves a file, link or folder to a path that is free. Across file systems it is copied to
 * `scratch` first, on the destination's, so that the destination is whole or absent.
 */
export async function moveWhole(
  context: Context,
  { from, to, scratch }: { from: string; to: string; scratch: string },
): Promise<void> {
  Deno.mkdirSync(dirname(to), { recursive: true });
  try {
    return Deno.renameSync(from, to);
  } catch (error) {
    // A folder without write permission cannot change its parent either.
    if (!["EXDEV", "EACCES"].includes((error as { code: string }).code)) throw error;
  }
  if (exists(scratch)) await removeTree(scratch);
  const { code, stderr } = await capture(context, ["cp", "-pPR", from, scratch], { cwd: "/" });
  if (code !== 0) {
    await removeTree(scratch);
    throw failure(knownFault(stderr)?.code ?? "copy_failed", `Could not copy ${from}`, {
      evidence: nonEmptyLines(stderr),
      hint: "Fix the cause, then run `wt doctor`. The original is still there.",
    });
  }
  const { mode, isDirectory } = Deno.lstatSync(scratch);
  if (isDirectory) Deno.chmodSync(scratch, mode! | 0o200);
  Deno.renameSync(scratch, to);
  if (isDirectory) Deno.chmodSync(to, mode!);
  await removeTree(from);
}
