import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import { isWithin } from "../system/files.ts";
import { capture } from "../system/process.ts";
import { decode, nonEmptyLines } from "../system/text.ts";

export interface ProcessInfo {
  pid: number;
  parent: number;
  group: number;
  words: string[];
  /** What its standard input, output and error are connected to, where the system tells. */
  streams?: (string | undefined)[];
}

/** A process whose current folder is in a checkout, or that has files there open for writing. */
export interface FolderUser {
  pid: number;
  writing: string[];
}

export interface ProcessTable {
  users: FolderUser[];
  /** `undefined` once the process has ended. */
  describe(pid: number): ProcessInfo | undefined;
}

/** Other users' processes are out of sight, and processes end while we look. */
function ifVisible<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Linux. */
function readProcFolder(folder: string): ProcessTable {
  const pids = [...Deno.readDirSync("/proc")].map(({ name }) => Number(name)).filter(Boolean);
  const users = pids.flatMap((pid) => {
    const cwd = pid === Deno.pid
      ? undefined
      : ifVisible(() => Deno.readLinkSync(`/proc/${pid}/cwd`));
    if (cwd === undefined) return [];
    const descriptors = ifVisible(() => [...Deno.readDirSync(`/proc/${pid}/fd`)]) ?? [];
    const writing = descriptors.flatMap(({ name }) =>
      ifVisible(() => {
        const link = `/proc/${pid}/fd/${name}`;
        const file = Deno.readLinkSync(link);
        return isWithin(file, folder) && Deno.lstatSync(link).mode! & 0o200 ? file : [];
      }) ?? []
    );
    return isWithin(cwd, folder) || writing.length > 0 ? { pid, writing } : [];
  });
  return { users, describe: (pid) => ifVisible(() => describeFromProc(pid)) };
}

function describeFromProc(pid: number): ProcessInfo | undefined {
  const stat = Deno.readTextFileSync(`/proc/${pid}/stat`);
  const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (state === "Z") return;
  const words = Deno.readTextFileSync(`/proc/${pid}/cmdline`).split("\0").filter(Boolean);
  const streams = [0, 1, 2].map((fd) =>
    ifVisible(() => Deno.readLinkSync(`/proc/${pid}/fd/${fd}`))
  );
  return { pid, parent: Number(parent), group: Number(group), words, streams };
}

/** macOS, and anywhere else with `lsof` and `ps`. */
export async function readWithLsof(context: Context, folder: string): Promise<ProcessTable> {
  const env = { PATH: `${context.env.PATH}:/usr/sbin:/bin`, LC_ALL: "C" };
  const options = { cwd: "/", env };
  const open = await capture(context, ["lsof", "-nPw", "-F0pfan", "-u", `${Deno.uid()}`], options);
  const ps = await capture(context, ["ps", "-Aww", "-o", "pid=,ppid=,pgid=,command="], options);
  // lsof exits with 1 whenever a process ends under it, so its own line shows that it worked.
  if (!open.stdout.includes(`p${Deno.pid}\0`) || ps.code !== 0) {
    throw failure("check_failed", "Could not list the running processes", {
      evidence: nonEmptyLines(open.stderr + ps.stderr),
    });
  }
  const users = new Map<number, FolderUser>();
  let pid = 0;
  for (const line of open.stdout.split("\0\n")) {
    const { p, f, a = "", n = "" } = Object.fromEntries(
      line.split("\0").map((s) => [s[0], s.slice(1)]),
    );
    if (p) pid = Number(p);
    const writes = /[wu]/.test(a);
    if (pid === Deno.pid || (f !== "cwd" && !writes)) continue;
    const file = unescapeName(n);
    if (!isWithin(file.normalize(), folder.normalize())) continue;
    users.set(pid, { pid, writing: [...users.get(pid)?.writing ?? [], ...writes ? [file] : []] });
  }
  const known = new Map(
    nonEmptyLines(ps.stdout).map((line) => {
      const fields = line.trim().split(/\s+/);
      const [pid, parent, group] = fields.map(Number) as [number, number, number];
      return [pid, { pid, parent, group, words: fields.slice(3) }];
    }),
  );
  return { users: [...users.values()], describe: (pid) => known.get(pid) };
}

/** In the C locale lsof writes each byte outside ASCII as `\xNN`, and doubles a backslash. */
function unescapeName(name: string): string {
  return name.replace(
    /\\\\|(\\x[0-9a-f]{2})+/g,
    (found) => found === "\\\\" ? "\\" : decode(Uint8Array.fromHex(found.replaceAll("\\x", ""))),
  );
}

export async function readProcessTable(context: Context, folder: string): Promise<ProcessTable> {
  return Deno.build.os === "linux" ? readProcFolder(folder) : await readWithLsof(context, folder);
}
