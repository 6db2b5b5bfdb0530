import { dirname, join } from "node:path";
import type { Context } from "../context.ts";
import { failure, knownFault } from "../errors.ts";
import { listFolder, lstat } from "./files.ts";
import { capture, type CommandLine } from "./process.ts";
import { nonEmptyLines } from "./text.ts";

// Trees of tens of thousands of files are left to find, cp and du, one process per core: they make
// the same system calls several times faster than we could.

const MOST_PROCESSES = 8;
const MOST_ARGUMENTS = 2000;

/**
 * Whether anything in these trees was written, added, removed or had its mode changed since `stamp`
 * was. It goes by ctime, which no ordinary program can set back. A failure counts as a change.
 */
export async function changedSince(
  context: Context,
  roots: readonly string[],
  stamp: string,
  except: readonly string[] = [],
): Promise<boolean> {
  const { opened, rest } = spread(roots, except);
  const results = await Promise.all(
    shares(rest).map((paths) =>
      capture(context, ["find", ...paths, "-cnewer", stamp, "-print", "-quit"], { cwd: "/" })
    ).concat(
      opened.length === 0
        ? []
        : capture(context, ["find", ...opened, "-prune", "-cnewer", stamp, "-print"], { cwd: "/" }),
    ),
  );
  return results.some(({ code, bytes }) => code !== 0 || bytes.length > 0);
}

/** Opens folders, outermost first, until there are enough pieces to share out evenly. */
function spread(roots: readonly string[], except: readonly string[]) {
  const opened: string[] = [];
  let rest = roots.map((path) => ({ path, isFolder: lstat(path)?.isDirectory ?? false }));
  const holdsException = (path: string) => except.some((left) => left.startsWith(`${path}/`));
  for (let depth = 0;; depth++) {
    const enough = depth >= 3 || rest.length >= 48;
    const before = opened.length;
    rest = rest.flatMap((piece) => {
      const forced = holdsException(piece.path);
      if (!piece.isFolder || (enough && !forced)) return piece;
      const entries = listFolder(piece.path);
      if (!forced && entries.length > MOST_ARGUMENTS) return piece;
      opened.push(piece.path);
      return entries.map(({ name, isDirectory }) => (
        { path: `${piece.path}/${name}`, isFolder: isDirectory }
      )).filter(({ path }) => !except.includes(path));
    });
    if (opened.length === before) return { opened, rest: rest.map(({ path }) => path) };
  }
}

function shares(paths: readonly string[]): string[][] {
  const processes = Math.min(navigator.hardwareConcurrency, MOST_PROCESSES);
  const count = Math.max(processes, Math.ceil(paths.length / MOST_ARGUMENTS));
  return [...Map.groupBy(paths, (_, index) => index % count).values()];
}

/** Copies a file or a tree to a path that does not exist: copy-on-write if possible, never linked. */
export async function cloneTree(context: Context, from: string, to: string): Promise<void> {
  const cp = ["cp", "-RP", Deno.build.os === "darwin" ? "-c" : "--reflink=auto"] as const;
  const info = Deno.lstatSync(from);
  Deno.mkdirSync(dirname(to), { recursive: true });
  if (!info.isDirectory) return void await run(context, [...cp, from, to]);
  Deno.mkdirSync(to, { mode: info.mode! | 0o700 });
  const copies = shares(listFolder(from).map(({ name }) => join(from, name)))
    .map((paths) => run(context, [...cp, ...paths, to]));
  // After a failure the caller deletes the copy, so no cp may still be writing to it.
  await Promise.allSettled(copies);
  await Promise.all(copies);
}

/** The bytes that a tree takes on disk. */
export async function diskUsage(context: Context, path: string): Promise<number> {
  const { stdout } = await capture(context, ["du", "-sk", path], { cwd: "/" });
  return (parseInt(stdout) || 0) * 1024;
}

/** The files below `paths` whose bytes include `text`. Paths in and out are relative to `cwd`. */
export function filesContaining(context: Context, cwd: string, paths: string[], text: string) {
  const grep = 'grep -lF --null -e "$0" -- "$@"; [ $? -le 1 ]';
  return findFiles(context, cwd, paths, ["-type", "f", "-exec", "sh", "-c", grep, text, "{}", "+"]);
}

/** Runs `find` with an expression that prints NUL-terminated paths. */
export async function findFiles(
  context: Context,
  cwd: string,
  paths: readonly string[],
  expression: readonly string[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const roots = paths.map((path) => `./${path}`);
  const found = await run(context, ["find", ...roots, ...expression], cwd);
  return found.split("\0").slice(0, -1).map((path) => path.slice(2));
}

async function run(context: Context, command: CommandLine, cwd = "/"): Promise<string> {
  const { code, stdout, stderr } = await capture(context, command, { cwd });
  if (code === 0) return stdout;
  const fault = knownFault(stderr);
  throw failure(fault?.code ?? "copy_failed", `${command[0]} failed with exit code ${code}`, {
    evidence: nonEmptyLines(stderr).slice(0, 3),
    hint: fault?.hint,
  });
}
