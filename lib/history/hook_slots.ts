import { basename, dirname, join, relative } from "node:path";
import { hooksFolder } from "../git/hooks.ts";
import { ignoredAmong, trackedUnder } from "../git/ignore.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import { exists, isWithin, lstat, readText, realPath } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { visibleHeads } from "./glance.ts";
import { HOOK_EVENTS, type HookEvent, hookFile, isChained } from "./hook_scripts.ts";

/** Where a git older than 2.54 looks for one hook. */
export interface Slot {
  event: HookEvent;
  path: string;
  /** `chained`: someone else's hook runs ours. `blocked`: wt may not write here. */
  state: "ours" | "chained" | "empty" | "blocked";
  reason?: string;
  /** The file that a user would add our line to. */
  editable: string;
}

/** The slots of these checkouts, or of all. A relative `core.hooksPath` gives each its own. */
export async function findSlots(ws: Workspace, only?: string): Promise<Slot[]> {
  const checkouts = (await visibleHeads(ws)).map(({ path }) => path)
    .filter((path) => exists(join(path, ".git")));
  const shared = !ws.repository.config.has("core.hookspath");
  const folders = shared ? [join(ws.repository.commonDir, "hooks")] : await mapConcurrently(
    only ? [only] : checkouts.length > 0 ? checkouts : [ws.git.cwd],
    // A checkout that git cannot enter runs no hooks.
    (path) => hooksFolder(ws.git.at(path)).catch(() => undefined),
  );
  const distinct = new Set(folders.flatMap((folder) => folder ? realPath(folder) : []));
  return (await mapConcurrently([...distinct], async (folder) => {
    const fault = await folderFault(ws, folder, checkouts);
    return HOOK_EVENTS.map((event) => describeSlot(ws, folder, event, fault));
  })).flat();
}

/** Why wt may not add a file to a hooks folder, if it may not. */
async function folderFault(
  ws: Workspace,
  folder: string,
  checkouts: string[],
): Promise<string | undefined> {
  if (folder === join(ws.repository.commonDir, "hooks")) return;
  if (!lstat(folder)?.isDirectory) return "the hooks folder does not exist";
  if (isWithin(folder, ws.repository.commonDir)) return;
  const root = checkouts.filter((path) => isWithin(folder, path))
    .sort((a, b) => b.length - a.length)[0];
  if (!root) return "the hooks folder is outside the repository, and others may share it";
  const [git, inside] = [ws.git.at(root), relative(root, folder) || "."];
  const slots = HOOK_EVENTS.map((event) => join(inside, event));
  const [tracked, ignored] = await Promise.all([
    trackedUnder(git, [inside]),
    ignoredAmong(git, slots),
  ]);
  if (tracked.length > 0) return "the hooks folder is tracked";
  if (ignored.size < slots.length) return "git does not ignore the hooks folder";
}

function describeSlot(ws: Workspace, folder: string, event: HookEvent, fault?: string): Slot {
  const path = join(folder, event);
  // Husky rewrites its own folder, and runs the files of the same names one level up.
  const husky = basename(folder) === "_" && exists(path);
  const slot = { event, path, editable: husky ? join(dirname(folder), event) : path };
  if (isOurs(path, event)) {
    return (lstat(path)!.mode! & 0o100) ? { ...slot, state: "ours" } : { ...slot, state: "empty" };
  }
  if (exists(path)) {
    const text = readHook(slot.editable);
    if (isChained(event, text)) return { ...slot, state: "chained" };
    const owner = husky ? "husky" : /lefthook|git-lfs/.exec(text)?.[0] ?? "another hook";
    return { ...slot, state: "blocked", reason: `${owner} has the slot` };
  }
  const reason = fault ?? (event === "post-checkout" && usesLfs(ws) ? LFS_REASON : undefined);
  return reason ? { ...slot, state: "blocked", reason } : { ...slot, state: "empty" };
}

const LFS_REASON = "the slot is left for git-lfs, whose install fails on a foreign hook";

function usesLfs({ repository: { primary } }: Workspace): boolean {
  return /\bfilter=lfs\b/.test(primary ? readHook(join(primary, ".gitattributes")) : "");
}

/** A file that the user has added to is theirs. */
export function isOurs(path: string, event: HookEvent): boolean {
  return lstat(path)?.isFile === true && readHook(path) === hookFile(event);
}

function readHook(path: string): string {
  const info = lstat(realPath(path));
  return info?.isFile && info.size < 1 << 20 ? readText(path) ?? "" : "";
}
