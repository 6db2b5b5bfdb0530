import { join } from "node:path";
import { lstat, obstructingParent } from "../system/files.ts";
import { type GitConfig, isEnabled } from "./config.ts";
import { type Git, nulTerminated } from "./git.ts";

// What the user's settings tell git to pass over, although a new checkout would not give it back.

/** Tracked files whose bytes a clean filter keeps from git, such as a notebook's outputs. */
export async function findFilteredFiles(git: Git, config: GitConfig): Promise<string[]> {
  if (cleanFilters(config).length === 0) return [];
  const filtered = (await underCleanFilter(git, config, await visibleEntries(git))).filter((
    { path },
  ) => !obstructingParent(git.cwd, path) && lstat(join(git.cwd, path))?.isFile);
  const quote = (path: string) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`;
  const raw = await git.lines(["hash-object", "--no-filters", "--stdin-paths"], {
    input: filtered.map(({ path }) => quote(path)).join(""),
  });
  return filtered.filter(({ oid }, index) => raw[index] !== oid).map(({ path }) => path);
}

/** The files that pass through a clean filter which may drop something. */
export async function underCleanFilter<File extends { path: string }>(
  git: Git,
  config: GitConfig,
  files: File[],
): Promise<File[]> {
  const filters = cleanFilters(config);
  if (filters.length === 0) return [];
  const answers = await git.fields(["check-attr", "-z", "--stdin", "filter"], {
    input: nulTerminated(files.map(({ path }) => path)),
  });
  return files.filter((_, index) => filters.includes(answers[3 * index + 2]!));
}

/** LFS is left out, as it keeps every byte. */
function cleanFilters(config: GitConfig): string[] {
  return [...config.keys()]
    .flatMap((key) => /^filter\.(?!lfs\.)(.+)\.(?:clean|process)$/.exec(key)?.[1] ?? []);
}

/** The modes of the files whose executable bit was changed while `core.fileMode` is off. */
export async function findIgnoredModes(
  git: Git,
  config: GitConfig,
): Promise<Record<string, number>> {
  if (!config.has("core.filemode") || isEnabled(config, "core.filemode")) return {};
  const fields = await git.with({ config: { "core.fileMode": "true", "core.fsmonitor": "false" } })
    .fields(["diff-files", "--raw", "-z", "--no-renames", "--ignore-submodules"]);
  return Object.fromEntries(fields.flatMap((path, index) => {
    const flipped = index % 2 && /^:(100644 100755|100755 100644) /.test(fields[index - 1]!);
    return flipped ? [[path, Deno.lstatSync(join(git.cwd, path)).mode! & 0o7777]] : [];
  }));
}

/** Makes git read these files again. It calls a file of another size changed without filtering it. */
export async function reexamine(git: Git, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const wanted = new Set(paths);
  const entries = (await visibleEntries(git)).filter(({ path }) => wanted.has(path));
  await git.run(["update-index", "-z", "--index-info"], {
    input: nulTerminated(entries.map(({ mode, oid, path }) => `${mode} ${oid}\t${path}`)),
  });
}

async function visibleEntries(git: Git): Promise<{ mode: string; oid: string; path: string }[]> {
  return (await git.fields(["ls-files", "-z", "-t", "--stage"])).flatMap((entry) => {
    const [, mode, oid, path] = /^H (\d+) (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    return path ? { mode: mode!, oid: oid!, path } : [];
  });
}
