import { join } from "node:path";
import { failure, type WtError } from "../errors.ts";
import { readCommittedFile } from "../git/commits.ts";
import { defaultBranch, shortRef } from "../git/refs.ts";
import { exists, isWithin, realPath, unlessMissing } from "../system/files.ts";
import { formatBytes } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";

export const SETTINGS_FILE = "worktree.toml";
export const INCLUDE_FILE = ".worktreeinclude";
const SETTINGS_SIZE_LIMIT = 64 * 1024;

export interface SettingsText {
  /** Where it came from, for messages. */
  path: string;
  text: string;
}

export function invalidSettings(path: string, faults: string[]): WtError {
  return failure("invalid_settings", `${path} is not valid`, {
    evidence: faults,
    hint: "Correct the file, then check it with `wt config`.",
  });
}

/** Reads a settings file from the primary, or else the default branch. Never from a task's copy. */
export async function readProjectFile(
  ws: Workspace,
  file: string,
): Promise<SettingsText | undefined> {
  const { primary } = ws.repository;
  if (!primary) {
    const branch = await defaultBranch(ws.git, ws.repository);
    const bytes = branch && await readCommittedFile(ws.git, branch.ref, file);
    return bytes && toText(`${shortRef(branch.ref)}:${file}`, bytes.length, () => bytes);
  }
  const path = join(primary, file);
  if (!exists(path)) return;
  if (!isWithin(realPath(path), primary)) {
    throw invalidSettings(path, ["It is a symlink that leads out of the repository."]);
  }
  return readSettingsFile(path);
}

export function readSettingsFile(path: string): SettingsText | undefined {
  const info = unlessMissing(() => Deno.statSync(path));
  if (info && !info.isFile) throw invalidSettings(path, ["It is not a regular file."]);
  return info && toText(path, info.size, () => Deno.readFileSync(path));
}

function toText(path: string, size: number, read: () => Uint8Array): SettingsText {
  if (size > SETTINGS_SIZE_LIMIT) {
    const limit = formatBytes(SETTINGS_SIZE_LIMIT);
    throw invalidSettings(path, [`It is ${formatBytes(size)} long, and the limit is ${limit}.`]);
  }
  const text = new TextDecoder().decode(read());
  if (text.includes("\0")) {
    throw invalidSettings(path, ["It has NUL bytes, as a UTF-16 file does. Save it as UTF-8."]);
  }
  const damaged = text.split("\n").findIndex((line) => /^[^#]*\ufffd/.test(line));
  if (damaged >= 0) {
    throw invalidSettings(path, [`Line ${damaged + 1} is not UTF-8. Save the file as UTF-8.`]);
  }
  return { path, text };
}
