import type { Bench } from "./fixtures.ts";

/** A task's life as commands, each of which can follow the one before it. */
export function life(name: string): string[][] {
  return [
    ["new", name],
    ["path", name],
    ["open", name],
    ["status", name],
    ["exec", name, "--", "sh", "-c", `echo work > ${name}.txt`],
    ["list"],
    ["list", "--conflicts"],
    ["diff", name],
    ["checkpoint", name],
    ["ready", name, "--summary", "work", "--message", "work"],
    ["preview", name],
    ["preview", name, "--undo"],
    ["rename", name, `${name}-renamed`],
    ["pin", name],
    ["unpin", name],
    ["retire", name, "--yes"],
    ["restore", name],
    ["finish", name, "--yes"],
    ["next", name],
    ["discard", name, "--yes"],
    ["acquire", `${name}-job`],
    ["release", `${name}-job`],
    ["log"],
    ["storage"],
    ["config"],
    ["pool", "status"],
    ["verify"],
  ];
}

export function labelOf(args: string[]): string {
  const words = args.filter((word, at) => at === 0 || /^(--undo|--conflicts|status)$/.test(word));
  return `\`wt ${words.join(" ")}\``;
}

/** Adds packed branches, as a fetch from a busy remote would. */
export function addBranches(bench: Bench, repo: string, count: number): void {
  bench.sh(
    repo,
    `i=0; while [ $i -lt ${count} ]; do echo "create refs/heads/old/branch-$i HEAD"; i=$((i + 1)); done |
       git -c core.hooksPath=/dev/null update-ref --stdin
     git -c core.hooksPath=/dev/null pack-refs --all`,
  );
}
