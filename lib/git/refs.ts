import type { GitConfig } from "./config.ts";
import type { Git } from "./git.ts";

export interface Ref {
  /** The full name, such as `refs/heads/main`. */
  name: string;
  oid: string;
  /** What a symbolic ref points to; otherwise empty. */
  target: string;
}

/** The refs that match `for-each-ref` patterns, by full name. */
export async function readRefs(git: Git, patterns: readonly string[]): Promise<Map<string, Ref>> {
  const format = "--format=%(refname) %(objectname) %(symref)";
  const lines = await git.lines(["for-each-ref", format, ...patterns]);
  return new Map(lines.map((line) => {
    const [name, oid, target] = line.split(" ") as [string, string, string];
    return [name, { name, oid, target }];
  }));
}

/** `refs/heads/a` as `a`, and `refs/remotes/origin/a` as `origin/a`. */
export function shortRef(name: string): string {
  return name.replace(/^refs\/(heads|remotes|tags)\//, "");
}

export function shortOid(oid: string): string {
  return oid.slice(0, 7);
}

/** The commit that a revision names, if it names one. */
export async function resolveCommit(git: Git, revision: string): Promise<string | undefined> {
  const args = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`];
  return await git.text(args, { allow: [1] }) || undefined;
}

/** The full name of the ref that a revision names, if it names exactly one. */
export async function fullRefName(git: Git, revision: string): Promise<string | undefined> {
  const args = [
    "rev-parse",
    "-q",
    "--verify",
    "--symbolic-full-name",
    "--end-of-options",
    revision,
  ];
  const name = await git.text(args, { allow: [1] });
  return name.startsWith("refs/") ? name : undefined;
}

/** The checked-out branch; `undefined` when HEAD is detached. */
export async function currentBranch(git: Git): Promise<string | undefined> {
  const ref = await git.text(["symbolic-ref", "--quiet", "HEAD"], { allow: [1] });
  return ref ? shortRef(ref) : undefined;
}

export interface DefaultBranch {
  name: string;
  /** The remote-tracking ref where there is one, else the local branch. */
  ref: string;
}

/** The repository's main line. `git` must run in the primary or the common directory. */
export async function defaultBranch(
  git: Git,
  { bare, config }: { bare: boolean; config: GitConfig },
): Promise<DefaultBranch | undefined> {
  const origin = "refs/remotes/origin/";
  const head = (await readRefs(git, [`${origin}HEAD`])).get(`${origin}HEAD`);
  if (head?.target.startsWith(origin)) {
    return { name: head.target.slice(origin.length), ref: head.target };
  }
  const checkedOut = await currentBranch(git);
  const usual = [config.get("init.defaultbranch"), "main", "master", "trunk"];
  const candidates = (bare ? [checkedOut, ...usual] : [...usual, checkedOut])
    .flatMap((name) => name ? [origin, "refs/heads/"].map((at) => ({ name, ref: at + name })) : []);
  const refs = await readRefs(git, candidates.map(({ ref }) => ref));
  return candidates.find(({ ref }) => refs.has(ref));
}

export async function isValidBranchName(git: Git, name: string): Promise<boolean> {
  if (name.startsWith("-") || name === "HEAD" || name === "@" || name.includes("\0")) return false;
  return await git.succeeds(["check-ref-format", `refs/heads/${name}`]);
}

/** A compare-and-swap: `from` is the oid that the ref must have now. `null` means no such ref. */
export type RefChange =
  | { ref: string; from: string | null; to: string }
  | { ref: string; from: string; to: null };

/** Applies all the changes or none. */
export async function changeRefs(
  git: Git,
  changes: readonly RefChange[],
  reason: string,
): Promise<void> {
  const input = changes.map(({ ref, from, to }) => {
    // Git reads an empty or zero old oid as "whatever it is now".
    if (from !== null && !/[^0]/.test(from)) throw new Error(`No expected value for ${ref}`);
    if (to === null) return `delete ${ref}\0${from}\0`;
    return from === null ? `create ${ref}\0${to}\0` : `update ${ref}\0${to}\0${from}\0`;
  }).join("");
  await git.run(["update-ref", "--create-reflog", "-m", reason, "-z", "--stdin"], { input });
}

/** The reason given for a ref's latest change. */
export function lastRefReason(git: Git, ref: string): Promise<string> {
  return git.text(["log", "-g", "-1", "--no-show-signature", "--format=%gs", ref, "--"]);
}
