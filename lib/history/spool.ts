import { join } from "node:path";
import {
  listFolder,
  lstat,
  makePrivateFolder,
  readText,
  removeTree,
  unlessMissing,
  writeAtomically,
} from "../system/files.ts";
import { decode } from "../system/text.ts";
import { statePath, type Workspace } from "../workspace.ts";

// The hooks append to the file that `current` names. Readers never change it: each database keeps
// its own offsets beside its events, so each takes in every line once, wherever it is killed.

/** A ref changed. An oid is `null` where git sent zeros: for the old one, that may mean unknown. */
export interface RefReport {
  type: "ref";
  time: number;
  ref: string;
  oldOid: string | null;
  newOid: string | null;
}

export interface CheckoutReport extends Omit<RefReport, "type"> {
  type: "checkout";
  checkout: string;
}

export type Report = RefReport | CheckoutReport;

/** Bytes, by the name of the spool file. */
export type Offsets = Record<string, number>;

const ROTATE_AT = 256 << 10;
const OID = "([0-9a-f]{40}|[0-9a-f]{64})";
const TIME_LINE = /^@(?:t(\d+)|(\d\S*)) \.$/;
const REF_LINE = new RegExp(`^${OID} ${OID} (refs/[^ ]+) \\.$`);
const CHECKOUT_LINE = new RegExp(`^checkout ${OID} ${OID} ([^ ]+) (.*) \\.$`);

function spoolPath(ws: Workspace, ...parts: string[]): string {
  return statePath(ws, "spool", ...parts);
}

/** Empty files, whose modification times are those of a spool file's lines. */
function stampsFolder(ws: Workspace, name: string): string {
  return spoolPath(ws, `${name}.times`);
}

export function spoolSizes(ws: Workspace): Offsets {
  const files = listFolder(spoolPath(ws)).filter(({ name }) => /^\d+$/.test(name));
  const names = files.map(({ name }) => name).sort();
  return Object.fromEntries(names.map((name) => [name, lstat(spoolPath(ws, name))?.size ?? 0]));
}

export function hasGrown(sizes: Offsets, before: Offsets): boolean {
  return Object.entries(sizes).some(([name, size]) => size !== (before[name] ?? 0));
}

/** The whole lines between two positions, and where they end. Damaged lines are passed over. */
export function readSpool(
  ws: Workspace,
  from: Offsets,
  to: Offsets,
): { reports: Report[]; offsets: Offsets } {
  const offsets: Offsets = {};
  const reports = Object.entries(to).flatMap(([name, end]) => {
    const start = offsets[name] = Math.min(from[name] ?? 0, end);
    using file = unlessMissing(() => Deno.openSync(spoolPath(ws, name)));
    if (!file) return [];
    const bytes = new Uint8Array(end - start);
    file.seekSync(start, Deno.SeekMode.Start);
    const whole = bytes.subarray(0, file.readSync(bytes) ?? 0).lastIndexOf(0x0a) + 1;
    offsets[name] += whole;
    return parseReports(decode(bytes.subarray(0, whole)), stampsFolder(ws, name));
  });
  return { reports, offsets };
}

function parseReports(text: string, stamps: string): Report[] {
  const now = Date.now();
  let time = now;
  return text.split("\n").flatMap((line): Report | [] => {
    const [, stamp, seconds] = TIME_LINE.exec(line) ?? [];
    if (stamp) time = Math.min(now, lstat(join(stamps, stamp))?.mtime?.getTime() ?? now);
    // Where `date` has no %N, the fraction is a letter.
    if (seconds) time = Math.min(now, Math.floor(parseFloat(seconds) * 1000));
    const [, oldOid, newOid, ref, checkout] = REF_LINE.exec(line) ?? CHECKOUT_LINE.exec(line) ?? [];
    if (!ref) return [];
    const change = { time, ref, oldOid: unlessZero(oldOid!), newOid: unlessZero(newOid!) };
    return checkout === undefined
      ? { type: "ref", ...change }
      : { type: "checkout", checkout, ...change };
  });
}

function unlessZero(oid: string): string | null {
  return /[^0]/.test(oid) ? oid : null;
}

/** The file that the hooks append to. Without one they record nothing. */
export function currentSpoolFile(ws: Workspace): string | undefined {
  return /^\d+(?=\n)/.exec(readText(spoolPath(ws, "current")) ?? "")?.[0];
}

export function startSpoolFile(ws: Workspace): void {
  const name = `${Math.max(Date.now(), Number(currentSpoolFile(ws) ?? 0) + 1)}`;
  makePrivateFolder(stampsFolder(ws, name));
  writeAtomically(spoolPath(ws, "current"), `${name}\n`);
}

export function needsRotation(ws: Workspace, sizes: Offsets): boolean {
  const large = Object.keys(sizes).filter((name) => sizes[name]! >= ROTATE_AT);
  return large.length > 0 && large.includes(currentSpoolFile(ws) ?? "");
}

/**
 * Starts a new file once the current one is large and has been read to `sizes`. That one stays,
 * for a hook that is still writing and for other databases.
 */
export async function rotateSpool(ws: Workspace, sizes: Offsets): Promise<void> {
  if (!needsRotation(ws, sizes)) return;
  const last = currentSpoolFile(ws)!;
  const older = listFolder(spoolPath(ws)).filter(({ name }) => parseInt(name) < Number(last));
  await Promise.all(older.map(({ name }) => removeTree(spoolPath(ws, name))));
  startSpoolFile(ws);
}
