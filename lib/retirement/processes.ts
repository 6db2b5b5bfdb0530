import { basename } from "node:path";
import type { Context } from "../context.ts";
import { sleep } from "../system/concurrency.ts";
import { unlessMissing } from "../system/files.ts";
import { type ProcessInfo, type ProcessTable, readProcessTable } from "./process_table.ts";

export interface WorkingProcess {
  pid: number;
  command: string;
}

const SHELL = /^-?(sh|ash|dash|bash|zsh|fish|ksh|mksh|csh|tcsh|nu|elvish|xonsh|pwsh)$/;
/** These only sit where they were started. Ending one would end every shell that it hosts. */
const BYSTANDER = /^(tmux|screen|SCREEN|zellij|gitstatusd[\w-]*|ssh-agent|gpg-agent)\b/;
const TAKES_VALUE = /^(--rcfile|--init-file|--init-command|-C|-o|-O)$/;

/** The processes at work in a folder. One that is gone a moment later was only passing through. */
export async function findWorkingProcesses(
  context: Context,
  folder: string,
): Promise<WorkingProcess[]> {
  const first = selectWorking(await readProcessTable(context, folder));
  if (first.length === 0) return first;
  await sleep(100);
  return selectWorking(await readProcessTable(context, folder));
}

/** One line that fits a terminal. */
export function describeProcess({ pid, command }: WorkingProcess): string {
  return `${pid}  ${command.length > 56 ? `${command.slice(0, 55)}…` : command}`;
}

export function selectWorking(table: ProcessTable): WorkingProcess[] {
  if (table.users.length === 0) return [];
  const [self, ...ancestors] = lineage(table, Deno.pid);
  const piped = new Set(self && pipelineOf(table, self, ancestors).map(({ pid }) => pid));
  const isOurs = ({ pid, parent, group }: ProcessInfo) =>
    piped.has(pid) || (parent === self?.pid && group === self.group);
  return table.users.flatMap(({ pid, writing }) => {
    const line = lineage(table, pid);
    const [found] = line;
    if (!found || ancestors.some((ancestor) => ancestor.pid === pid)) return [];
    if (line.some(isOurs)) return [];
    if (writing.length === 0 && isIdle(found)) return [];
    return { pid, command: found.words.join(" ").slice(0, 200) };
  });
}

/** Asks the processes to end, and kills those that have not after a moment. */
export async function stopWorkingProcesses(context: Context, folder: string): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    const working = async () => selectWorking(await readProcessTable(context, folder));
    for (const { pid } of await working()) unlessMissing(() => Deno.kill(pid, signal));
    for (const deadline = Date.now() + 3000; Date.now() < deadline; await sleep(25)) {
      if ((await working()).length === 0) return;
    }
  }
}

/** A process, its parent, and so on. */
function lineage(table: ProcessTable, pid: number): ProcessInfo[] {
  const info = pid > 0 ? table.describe(pid) : undefined;
  return info ? [info, ...info.parent === pid ? [] : lineage(table, info.parent)] : [];
}

/** The other commands of wt's own pipeline, as in `wt retire --json | jq`. */
function pipelineOf(
  table: ProcessTable,
  self: ProcessInfo,
  ancestors: ProcessInfo[],
): ProcessInfo[] {
  const startedBy = (parents: ProcessInfo[]) =>
    table.users.flatMap(({ pid }) => table.describe(pid) ?? []).filter(({ pid, parent, group }) =>
      group === self.group && parents.some((at) => at.pid === parent) &&
      !ancestors.some((at) => at.pid === pid)
    );
  if (!self.streams) {
    // Without knowledge of pipes, the order of starting is the best sign. A shell function runs in
    // a copy of the shell, so the pipeline hangs off the original.
    const original = ancestors.findIndex(({ words }, index) =>
      words.join() !== ancestors[index + 1]?.words.join()
    );
    const first = ancestors[original - 1] ?? self;
    return startedBy(ancestors.slice(0, original + 1)).filter(({ pid }) => pid > first.pid);
  }
  const candidates = startedBy(ancestors);
  const feeds = (from: ProcessInfo, { streams: [input] = [] }: ProcessInfo) =>
    input?.startsWith("pipe:") && from.streams!.slice(1).includes(input);
  // Each way on its own, as a server that writes to the same `tee` is no part of the pipeline.
  return [feeds, (a: ProcessInfo, b: ProcessInfo) => feeds(b, a)].flatMap((leadsTo) => {
    const chain = new Set([self]);
    for (const member of chain) {
      for (const other of candidates) if (leadsTo(member, other)) chain.add(other);
    }
    return [...chain].slice(1);
  });
}

/** A shell without a script is idle. Whatever it runs is a process of its own. */
function isIdle({ words: [program = "", ...args] }: ProcessInfo): boolean {
  const name = basename(program.split(" ")[0]!);
  if (BYSTANDER.test(name) || args[0] === "fsmonitor--daemon") return true;
  return SHELL.test(name) &&
    args.every((word, index) => /^[-+]/.test(word) || TAKES_VALUE.test(args[index - 1] ?? ""));
}
