import { join } from "node:path";
import { parentsOf, selfAndParents } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { INCLUDE_FILE, readProjectFile } from "./source.ts";

/** Patterns never reach into these. */
export const DEPENDENCY_FOLDERS = [
  "node_modules",
  "bower_components",
  ".pnpm-store",
  ".venv",
  "venv",
  ".tox",
  "site-packages",
];

export interface IncludeRules {
  path: string;
  /** The folder that the file is in, relative to the checkout. */
  folder: string;
  /** Gitignore patterns, rewritten to apply from the checkout's root. */
  patterns: string[];
  /** Lines that can match nothing because of how they were typed. */
  faults: string[];
}

const LINE_FAULTS: [pattern: RegExp, fault: string][] = [
  [/\r/, "has a carriage return inside it; save the file with LF or CRLF line ends"],
  [/^!?\s/, "starts with a space or tab, which is part of the pattern"],
  [/[^\S ]$/, "ends with a tab or an invisible space, which is part of the pattern"],
  [/[\u200b-\u200d\u2060\ufeff]/, "has an invisible character"],
  [/\s#/, "has a # after the pattern; a comment needs a line of its own"],
  [/^!?["'\u2018\u201c].*["'\u2019\u201d]$/, "is in quotes, which are part of the pattern"],
  [/\\([\w.]|$)/, "has a backslash; separate folders with /"],
  [/(^!?|\/)\.\.(\/|$)/, "has .., but patterns cannot leave the project"],
  [/(^!?|\/)\.?\/(?<=\.\/|\/\/)/, "has ./ or //; to match only at the top, start with /"],
  [/^(~\/|\/(home|Users)\/|[A-Za-z]:\/)/, "is an absolute path; patterns start at the project"],
  [/(^|\/)\.git(\/|$)/, "names git's own folder"],
  [/\{[^}]*,[^}]*\}/, "has {a,b}, which gitignore syntax lacks; use a line for each"],
  [/(?<!\\)\[[^\]]*$/, "has a [ that is never closed"],
  [
    new RegExp(`^(?!!)(.*/)?(${DEPENDENCY_FOLDERS.join("|").replaceAll(".", "\\.")})(/|$)`),
    "names a dependency folder, which is installed and never copied",
  ],
];

/** The nearest `.worktreeinclude` at or above the project. */
export async function loadIncludeRules(
  ws: Workspace,
  project: string,
): Promise<IncludeRules | undefined> {
  for (const folder of selfAndParents(project)) {
    const file = await readProjectFile(ws, join(folder, INCLUDE_FILE));
    if (file) return { path: file.path, folder, ...parseIncludeLines(file.text, folder) };
  }
}

function parseIncludeLines(text: string, folder: string): Omit<IncludeRules, "path" | "folder"> {
  const patterns: string[] = [];
  const faults: string[] = [];
  text.split(/\r?\n/).forEach((typed, index) => {
    const line = typed.replace(/(?<![\\ ]) +$/, "");
    if (/^\s*(#[^\r]*)?$/.test(line)) return;
    const fault = LINE_FAULTS.find(([pattern]) => pattern.test(line))?.[1] ??
      futileException(line, patterns, folder);
    if (fault) faults.push(`line ${index + 1}, ${JSON.stringify(line.slice(0, 80))}, ${fault}`);
    patterns.push(fromRoot(line, folder));
  });
  return { patterns, faults };
}

/** Git cannot take back a file whose whole folder an earlier line has matched. */
function futileException(line: string, earlier: string[], folder: string): string | undefined {
  const parents = line.startsWith("!") ? parentsOf(line.replace(/^!\/?|\/$/g, "")) : [];
  const whole = parents.find((parent) =>
    [parent, `${parent}/`, `/${parent}`, `/${parent}/`]
      .some((form) => earlier.includes(fromRoot(form, folder)))
  );
  return whole && `has no effect, since all of ${whole} is matched; write that line as ${whole}/*`;
}

/** A pattern with an inner slash starts at its file's folder; any other matches at every depth. */
function fromRoot(line: string, folder: string): string {
  if (folder === "") return line;
  const [, negation, pattern] = /^(!?)(.*)$/s.exec(line)!;
  const anchored = /\/./.test(pattern!);
  const prefix = folder.replace(/[\\*?[]/g, "\\$&");
  return `${negation}/${prefix}/${anchored ? pattern!.replace(/^\//, "") : `**/${pattern}`}`;
}
