import { type Head, readHeads } from "../git/heads.ts";
import { getCursor, knownHeads } from "../store/known_state.ts";
import { isHiddenCheckout } from "../store/locate.ts";
import type { Workspace } from "../workspace.ts";
import { hasGrown, needsRotation, spoolSizes } from "./spool.ts";

export async function visibleHeads(ws: Workspace): Promise<Head[]> {
  return (await readHeads(ws.git, ws.repository)).filter(({ path }) => !isHiddenCheckout(path));
}

export function headMatches(head: Head, knownBranch: string | null | undefined): boolean {
  return head.borrowed || head.branch === knownBranch;
}

/** The settings that decide upstreams, as text to compare. They were read at start anyway. */
export function upstreamSettings({ repository }: Workspace): string {
  let text = "";
  for (const [key, value] of repository.config) {
    if (/^(branch\..+\.(remote|merge)|remote\..+\.fetch)$/.test(key)) text += `${key} ${value}\n`;
  }
  return text;
}

/** Whether anything may have happened, judged without git and without writing. */
export function looksChanged(ws: Workspace, heads: readonly Head[]): boolean {
  const cursor = getCursor(ws);
  if (cursor?.upstreamSettings !== upstreamSettings(ws)) return true;
  const sizes = spoolSizes(ws);
  if (hasGrown(sizes, cursor.offsets) || needsRotation(ws, sizes)) return true;
  const known = knownHeads(ws);
  return heads.some((head) => !headMatches(head, known.get(head.checkout)?.branch));
}
