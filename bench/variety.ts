import { join } from "node:path";
import { Client } from "npm:@modelcontextprotocol/client@2.6.0";
import { StdioClientTransport } from "npm:@modelcontextprotocol/client@2.6.0/stdio";
import { createWorktree, listWorktrees, openWorkspace, type Workspace } from "../mod.ts";
import { byHand, keepSpares, wtNew } from "./creation.ts";
import { appRepository, type Bench, packedDependencies, sourceFiles, WT } from "./fixtures.ts";
import { compare, printHeading, type Side } from "./measure.ts";

/** Other kinds of repository, and the other ways to call wt. */
export async function variety(bench: Bench): Promise<void> {
  printHeading("Other repositories and interfaces");
  const monorepo = pnpmMonorepo(bench);
  for (const [name, spares] of [["from a spare", 1], ["no spare, cached", 0]] as const) {
    await compare({
      name: `\`wt new\` ${name}, pnpm monorepo`,
      subject: wtNew(bench, monorepo, () => keepSpares(bench, monorepo, spares)),
      against: "add + `pnpm install`",
      baseline: byHand(bench, monorepo, "pnpm install --frozen-lockfile"),
      rounds: 3,
    });
  }

  const app = appRepository(bench);
  const fill = () => keepSpares(bench, app, 1);
  await compare({
    name: "`wt new` from a spare 100 commits behind, app",
    subject: wtNew(bench, app, () => (fill(), moveBase(bench, app))),
    against: "a spare at the base",
    baseline: wtNew(bench, app, fill),
    rounds: 3,
  });
  await interfaces(bench, app, fill);
}

async function interfaces(bench: Bench, cwd: string, fill: () => void): Promise<void> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: WT, args: ["mcp"], cwd, env: bench.env }),
  );
  const tool = (name: string, input = {}) => async () => {
    const result = await client.callTool({ name: `worktree_${name}`, arguments: input });
    if (result.isError) throw new Error(JSON.stringify(result));
  };
  const library = (operation: (ws: Workspace) => Promise<unknown>) => async () => {
    using ws = await openWorkspace({ cwd, env: bench.env, self: [WT] });
    await operation(ws);
  };
  const creating = (run: Side["run"]) => ({ before: fill, run, after: () => bench.settle(cwd) });
  const [wtList, wtCreate] = [() => bench.wt(cwd, "list"), () => bench.wt(cwd, "new", "x")];
  const cases: [string, Side, Side][] = [
    ["`createWorktree`", creating(library((ws) => createWorktree(ws))), creating(wtCreate)],
    ["`worktree_create`", creating(tool("create", { task: "x" })), creating(wtCreate)],
    ["`listWorktrees`", { run: library(listWorktrees) }, { run: wtList }],
    ["`worktree_list`", { run: tool("list") }, { run: wtList }],
  ];
  for (const [name, subject, baseline] of cases) {
    await compare({ name: `${name}, app`, subject, against: "the command", baseline, rounds: 3 });
  }
  await client.close();
}

/** 30 packages with 3,000 source files, and 8,000 files of dependencies between them. */
function pnpmMonorepo(bench: Bench): string {
  const all = Object.entries(packedDependencies(bench, "monorepo", 160, 49));
  const packages = Array.from({ length: 30 }, (_, n) => {
    const own = all.filter((_, index) => index % 30 === n)
      .map(([name, tarball]) => [name, tarball.replace("file:", "file:../../")]);
    const dependencies = { ...Object.fromEntries(own), ...n > 0 && { "package-0": "workspace:*" } };
    const manifest = JSON.stringify({ name: `package-${n}`, version: "1.0.0", dependencies });
    return { ...sourceFiles(100, `packages/${n}/src`), [`packages/${n}/package.json`]: manifest };
  });
  const files = Object.assign({
    ".gitignore": "node_modules/\n",
    "package.json": "{}",
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
  }, ...packages);
  return bench.repository("monorepo", files, (path) => bench.run(path, "pnpm", "install"));
}

/** 100 commits that each change five files, made behind the pool's back. */
function moveBase(bench: Bench, repo: string): void {
  const paths = Object.keys(sourceFiles(500));
  for (let commit = 0; commit < 100; commit++) {
    for (const path of paths.slice(commit * 5, commit * 5 + 5)) {
      Deno.writeTextFileSync(join(repo, path), "// more\n", { append: true });
    }
    bench.git(repo, "commit", "-qam", `change ${commit}`);
  }
  bench.sh(repo, "git push -q; sync");
}
