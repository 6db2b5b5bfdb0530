import type { Git } from "./git.ts";

export interface ChangedFile {
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The earlier path of a renamed file. */
  from: string | null;
  /** Both are `null` for a binary file. */
  insertions: number | null;
  deletions: number | null;
}

export interface DiffSummary {
  files: ChangedFile[];
  insertions: number;
  deletions: number;
}

const DIFF = ["diff-tree", "-r", "--find-renames", "--ignore-submodules=none"];
const STATUSES: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

/** The files that differ between two commits or trees, and by how many lines. */
export async function summariseDiff(git: Git, from: string, to: string): Promise<DiffSummary> {
  const fields = (await git.fields([...DIFF, "-z", "--raw", "--numstat", from, to, "--"])).values();
  const next = () => fields.next().value!;
  const files: ChangedFile[] = [];
  const count = (text?: string) => text === "-" ? null : Number(text);
  let counted = 0;
  // All the raw records come first, then the counts in the same order.
  for (const field of fields) {
    if (field.startsWith(":")) {
      const status = STATUSES[field.split(" ")[4]![0]!] ?? "modified";
      const from = status === "renamed" ? next() : null;
      files.push({ path: next(), status, from, insertions: null, deletions: null });
      continue;
    }
    const [file, [added, removed]] = [files[counted++]!, field.split("\t")];
    Object.assign(file, { insertions: count(added), deletions: count(removed) });
    if (file.from !== null) next(), next();
  }
  const total = (side: "insertions" | "deletions") =>
    files.reduce((sum, file) => sum + (file[side] ?? 0), 0);
  return { files, insertions: total("insertions"), deletions: total("deletions") };
}

/** A patch. With `binary`, it holds the data that `git apply` needs for binary files. */
export async function readPatch(
  git: Git,
  from: string,
  to: string,
  { binary }: { binary: boolean },
): Promise<Uint8Array> {
  return (await git.run([...DIFF, binary ? "--binary" : "--patch", from, to, "--"])).bytes;
}
