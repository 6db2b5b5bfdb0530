import type { Git } from "./git.ts";

export interface BranchState {
  name: string;
  oid: string;
  /** The tracked ref's full name, and its commit if it exists. */
  upstream: string | null;
  upstreamOid: string | null;
}

export interface RefSnapshot {
  branches: Map<string, BranchState>;
  /** The commit of every ref that matched, by full name. */
  oids: Map<string, string>;
}

const HEADS = "refs/heads/";

/** The branches and refs that match. An upstream that does not match reads as missing. */
export async function snapshotRefs(git: Git, patterns: readonly string[]): Promise<RefSnapshot> {
  const format = "--format=%(refname) %(objectname) %(upstream)";
  // Without a pattern git would list every ref.
  const rows = (patterns.length > 0 ? await git.lines(["for-each-ref", format, ...patterns]) : [])
    .map((line) => line.split(" ") as [string, string, string]);
  const oids = new Map(rows.map(([ref, oid]) => [ref, oid]));
  const branches = new Map<string, BranchState>();
  for (const [ref, oid, upstream] of rows) {
    const name = branchOf(ref);
    const upstreamOid = oids.get(upstream) ?? null;
    if (name) branches.set(name, { name, oid, upstream: upstream || null, upstreamOid });
  }
  return { branches, oids };
}

/** The name of a local branch, from its full ref. */
export function branchOf(ref: string): string | undefined {
  return ref.startsWith(HEADS) ? ref.slice(HEADS.length) : undefined;
}

export interface ReflogStep {
  oid: string;
  time: number;
}

/** A stretch of a branch's life under one name. */
export interface Era {
  name: string;
  /** The name before. The first step is then the rename. */
  renamedFrom?: string;
  /** Oldest first. */
  steps: ReflogStep[];
}

/** Each branch's reflog, cut at its renames, oldest first. A branch without a reflog is absent. */
export async function readEras(git: Git, branches: readonly string[]): Promise<Map<string, Era[]>> {
  if (branches.length === 0) return new Map();
  const lines = await git.lines(
    ["log", "-g", "--no-show-signature", "--date=unix", "--format=%gD %H %gs"]
      .concat("--ignore-missing", "--stdin"),
    { input: branches.map((name) => `${HEADS}${name}\n`).join("") },
  );
  const entries = lines.flatMap((line) => {
    const [, name, seconds, oid, reason] =
      /^refs\/heads\/(\S+)@\{(\d+)\} (\w+) ?(.*)$/s.exec(line) ??
        [];
    return name ? { name, oid: oid!, time: Number(seconds) * 1000, reason: reason! } : [];
  });
  const byBranch = Map.groupBy(entries, ({ name }) => name);
  return new Map([...byBranch].map(([name, entries]) => [name, cutAtRenames(name, entries)]));
}

function cutAtRenames(name: string, newestFirst: (ReflogStep & { reason: string })[]): Era[] {
  const eras: Era[] = [{ name, steps: [] }];
  for (const { oid, time, reason } of newestFirst) {
    const era = eras.at(-1)!;
    era.steps.push({ oid, time });
    const [, verb, from, to] = /^Branch: (\w+) refs\/heads\/(\S+) to refs\/heads\/(\S+)$/
      .exec(reason) ?? [];
    if (to !== era.name || from === to) continue;
    // A copy inherits the log of another branch.
    if (verb === "copied") break;
    era.renamedFrom = from;
    eras.push({ name: from!, steps: [] });
  }
  for (const { steps } of eras) steps.reverse();
  return eras.reverse();
}

/** The subject of each of these commits that still exists. */
export async function readSubjects(
  git: Git,
  oids: readonly string[],
): Promise<Map<string, string>> {
  if (oids.length === 0) return new Map();
  const args = ["rev-list", "--no-walk", "--no-commit-header", "--format=%H %s"];
  const lines = await git.with({ env: { GIT_NO_LAZY_FETCH: "1" } }).lines(
    [...args, "--ignore-missing", "--missing=allow-any", "--stdin"],
    { input: `${oids.join("\n")}\n` },
  );
  return new Map(lines.map((line) => {
    const end = line.indexOf(" ");
    return [line.slice(0, end), line.slice(end + 1)];
  }));
}
