import { basename, dirname, join } from "node:path";
import type { Git } from "../git/git.ts";
import { untrackedMatching } from "../git/ignore.ts";
import { readStatus } from "../git/status.ts";
import { findHiddenEdits, TrackedFiles } from "../git/tracked_files.ts";
import { DEPENDENCY_FOLDERS } from "../config/include.ts";
import type { Change } from "../store/retirements.ts";
import {
  isWithin,
  listFolder,
  lstat,
  obstructingParent,
  parentsOf,
  selfAndParents,
} from "../system/files.ts";
import { findFiles } from "../system/trees.ts";
import { GeneratedPaths } from "./generated.ts";
import { findRepositories } from "./nested_repositories.ts";

/** Everything in a checkout's folder that its commit does not hold. Paths are relative to it. */
export interface Survey {
  changes: Change[];
  /** Paths with conflicts. When there are any, hidden edits were not looked for. */
  unmerged: string[];
  untracked: string[];
  /** Ignored, and neither generated nor included. */
  unknown: string[];
  generated: string[];
  /** Files that the include patterns match, besides the `localFiles`. */
  included: string[];
  /** Repositories that are not submodules: the folder, or its `.git` beside tracked files. */
  repositories: string[];
  /** The submodules that are checked out. */
  submodules: string[];
}

export interface SurveyOptions {
  /** Files that are accounted for elsewhere. */
  localFiles?: readonly string[];
  /** Links that wt made. */
  links?: readonly string[];
  includePatterns?: readonly string[];
  /** Ignored paths that the settings call disposable. */
  disposable?: readonly string[];
  /** Also look for repositories inside installed packages, and for files that git overlooks. */
  deep?: boolean;
}

/** Settings that let git answer from a cache, or overlook a change. */
const DISTRUST = {
  "core.fsmonitor": "false",
  "core.untrackedCache": "false",
  "core.trustctime": "true",
  "core.checkStat": "default",
};

/** Sorts a checkout's content by an allow-list: whatever is not recognised is reported. */
export async function surveyCheckout(checkout: Git, options: SurveyOptions = {}): Promise<Survey> {
  const git = checkout.withoutHooks().with({ config: DISTRUST });
  const root = git.cwd;
  const [status, tracked, marks] = await Promise.all([
    readStatus(git, { ignored: true }),
    TrackedFiles.read(git),
    findRepositories(git.context, root, { deep: options.deep ?? false }),
  ]);
  const listed = (code: string) =>
    status.filter((entry) => entry.code === code).map(({ path }) => path.replace(/\/$/, ""));
  const changes: Change[] = status.filter(({ code }) => code !== "??" && code !== "!!");
  const unmerged = changes.filter(({ code }) => /U|AA|DD/.test(code)).map(({ path }) => path);
  if (unmerged.length === 0) changes.push(...await findHiddenEdits(git, tracked));

  const recogniser = new GeneratedPaths(root, tracked, options.disposable ?? []);
  const generated = new Set<string>();
  const isGenerated = (path: string) => {
    const found = recogniser.rootOf(path);
    if (found) generated.add(found);
    return found !== undefined;
  };
  const local = new Set(options.localFiles);
  const links = new Set(options.links?.filter((path) => lstat(join(root, path))?.isSymlink));
  const ignored = listed("!!");
  const open = ignored.filter((path) => !local.has(path) && !links.has(path));
  const ignoredSet = new Set(ignored);
  const [included] = await Promise.all([
    findIncluded(git, open, options.includePatterns ?? [], tracked),
    recogniser.ruleOutUnignored(git, ignoredSet),
  ]);
  const files = new Set([...local, ...included]);
  const isOurs = (path: string) =>
    links.has(path) || (files.has(path) && !lstat(join(root, path))?.isDirectory);
  const holders = new Set([...files, ...links].flatMap(parentsOf));

  const gitlinks = tracked.gitlinks();
  const submodules = gitlinks.filter((path) => lstat(join(root, path, ".git"))?.isFile);
  // Git does not look into the folder of a submodule that is not checked out.
  const unseen = gitlinks.filter((path) => !submodules.includes(path))
    .flatMap((path) => listFolder(join(root, path)).map(({ name }) => `${path}/${name}`));
  const unknown = [
    ...leftOver(root, open, (path) => isOurs(path) || isGenerated(path), holders),
    ...unseen,
  ];
  // Of a folder that took a tracked file's place, git says only that the file is gone.
  const replaced = changes.map(({ path }) => path).filter((path) =>
    !obstructingParent(root, path) && lstat(join(root, path))?.isDirectory &&
    !gitlinks.includes(path) && !tracked.hasAnyUnder(path)
  );
  const untracked = leftOver(
    root,
    [...new Set([...listed("??"), ...replaced])],
    (at) => isOurs(at) || ignoredSet.has(at),
    holders,
  );
  const repositories = marks
    .filter((mark) => !submodules.some((submodule) => isWithin(mark, submodule)))
    .flatMap((mark) => {
      // A bare repository with tracked files is a test's fixture, and git reports changes to it.
      if (basename(mark) !== ".git") return mark === "." || tracked.hasAnyUnder(mark) ? [] : mark;
      return tracked.hasAnyUnder(dirname(mark)) ? mark : dirname(mark);
    });
  if (options.deep) {
    const known = [
      ...files,
      ...links,
      ...generated,
      ...unknown,
      ...untracked,
      ...marks,
      ...gitlinks,
    ];
    untracked.push(
      ...await findOverlooked(git, tracked, [
        ...known,
        ...changes.map(({ path }) => path).filter((path) => !tracked.hasAnyUnder(path)),
      ]),
    );
  }
  return {
    changes,
    unmerged,
    untracked,
    unknown,
    generated: [...generated],
    included: included.filter((path) => !local.has(path)),
    repositories,
    submodules,
  };
}

/** A second opinion that owes nothing to `git status`: files on disk that nothing above explains. */
async function findOverlooked(git: Git, tracked: TrackedFiles, known: string[]): Promise<string[]> {
  const data = ["(", "-type", "f", "-o", "-type", "l", ")", "-print0"];
  const onDisk = await findFiles(git.context, git.cwd, [""], data);
  const explained = new Set([".git", ...known, ...tracked.paths()]);
  const rest = onDisk.map((path) => path.replace(/^\//, ""))
    .filter((path) => !selfAndParents(path).some((at) => explained.has(at)));
  if (rest.length === 0) return rest;
  // macOS may spell a name in another case or Unicode form than git does.
  const inode = (path: string) => lstat(join(git.cwd, path))?.ino;
  const fold = (path: string) => path.normalize().toLowerCase();
  const spellings = new Map([...explained].map((path) => [fold(path), path]));
  return rest.filter((path) =>
    !selfAndParents(path).some((at) => {
      const twin = spellings.get(fold(at));
      return twin !== undefined && inode(twin) === inode(at);
    })
  );
}

/** Files that the task itself made and the patterns match, inside generated folders too. */
async function findIncluded(
  git: Git,
  ignored: string[],
  patterns: readonly string[],
  tracked: TrackedFiles,
): Promise<string[]> {
  const places = new Set(ignored.filter((path) => !DEPENDENCY_FOLDERS.includes(basename(path))));
  if (places.size === 0 || patterns.length === 0) return [];
  return (await untrackedMatching(git, patterns, DEPENDENCY_FOLDERS)).filter((path) =>
    [...parentsOf(path), path].some((at) => places.has(at)) && !path.endsWith("/") &&
    lstat(join(git.cwd, path)) && !tracked.has(path)
  );
}

/** The largest pieces of these paths that hold data and none of wt's own files. */
function leftOver(
  root: string,
  paths: string[],
  isAccounted: (path: string) => boolean,
  holders: ReadonlySet<string>,
): string[] {
  const visit = (path: string): string[] => {
    if (isAccounted(path)) return [];
    const info = lstat(join(root, path));
    // A name that is not UTF-8 cannot be looked up, so what seems to be missing still counts.
    if (!info || info.isFile || info.isSymlink) return [path];
    // Sockets and pipes hold no data.
    if (!info.isDirectory) return [];
    const children = listFolder(join(root, path)).map(({ name }) => `${path}/${name}`);
    if (holders.has(path)) return children.flatMap(visit);
    return children.some((child) => visit(child).length > 0) ? [path] : [];
  };
  return paths.flatMap(visit);
}
