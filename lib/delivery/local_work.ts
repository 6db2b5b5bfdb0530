import { refusal } from "../errors.ts";
import { type Entries, type Entry, hashFiles } from "../git/entries.ts";
import type { Workspace } from "../workspace.ts";
import { holdsContent, lookAtAll, type Seen } from "./disk.ts";
import { matches } from "./file_steps.ts";
import { copiesPath, type Receipt } from "./records.ts";

/** What a checkout's files hold at some paths. */
export interface LocalWork {
  entries: Entries;
  seen: Map<string, Seen | null>;
}

/**
 * Reads the paths of `known`, which has the entry that git last knew for each. Files that are as
 * a preview left them are not hashed again.
 */
export async function readLocalWork(
  scratch: Workspace,
  root: string,
  known: Entries,
  receipt?: Receipt,
): Promise<LocalWork> {
  const paths = [...known.keys()];
  const undecodable = paths.filter((path) => path.includes("\ufffd"));
  if (undecodable.length > 0) {
    throw refusal("unsupported_path", "wt cannot write files whose names are not UTF-8", {
      evidence: undecodable,
      hint: "Rename them, or merge the branch with git.",
    });
  }
  const seen = lookAtAll(root, paths);
  const intact = receipt ? intactEntries(scratch, root, receipt) : new Map<string, Entry>();
  const unread = [...known].filter(([path]) => holdsContent(seen.get(path)) && !intact.has(path));
  const hashed = await hashFiles(scratch.git.at(root), new Map(unread));
  const entry = (path: string) => hashed.get(path) ?? intact.get(path) ?? null;
  return { seen, entries: new Map(paths.map((path) => [path, entry(path)])) };
}

function intactEntries(ws: Workspace, root: string, { steps, paths, copies }: Receipt): Entries {
  const places = { root, copies: copiesPath(ws, copies) };
  const intact = new Set(
    steps.filter(({ path, to }) => holdsContent(to) && matches(places, path, to))
      .map(({ path }) => path),
  );
  return new Map(paths.flatMap(({ path, after }) => intact.has(path) ? [[path, after]] : []));
}
