import { basename, dirname, join } from "node:path";
import type { Git } from "../git/git.ts";
import { ignoredAmong } from "../git/ignore.ts";
import type { TrackedFiles } from "../git/tracked_files.ts";
import { exists, lstat, parentsOf } from "../system/files.ts";

/** What a family of tools writes beside its manifest. A name that ends in `/` must be a folder. */
interface Ecosystem {
  manifests: string;
  outputs: string;
}

const ECOSYSTEMS: Ecosystem[] = [
  {
    manifests: "package.json deno.json deno.jsonc",
    outputs: `node_modules/ dist/ dist-ssr/ build/ out/ coverage/ .nyc_output/ .next/ .nuxt/
      .output/ .svelte-kit/ .astro/ .angular/ .docusaurus/ .vitepress/cache/
      .vitepress/dist/ docs/.vitepress/cache/ docs/.vitepress/dist/ .tanstack/ .react-router/ .vinxi/ .nitro/ .expo/ .turbo/
      .nx/cache/ .nx/workspace-data/ .vite/ .parcel-cache/ .swc/ .rollup.cache/ .vercel/output/
      .wrangler/tmp/ storybook-static/ playwright-report/ test-results/ blob-report/
      playwright/.cache/ .husky/_/ .eslintcache .stylelintcache .prettiercache next-env.d.ts
      expo-env.d.ts .pnp.cjs .pnp.js .pnp.loader.mjs .yarn/cache/ .yarn/unplugged/
      .yarn/install-state.gz .yarn/build-state.yml .pnpm-store/ package-lock.json yarn.lock
      pnpm-lock.yaml bun.lock bun.lockb deno.lock npm-debug.log yarn-error.log yarn-debug.log
      pnpm-debug.log junit.xml`,
  },
  {
    manifests: "pyproject.toml setup.py setup.cfg requirements.txt Pipfile tox.ini",
    outputs: `.venv/ venv/ build/ dist/ .eggs/ .tox/ .nox/ .hypothesis/ .pytype/ .pyre/ htmlcov/
      __pypackages__/ .pdm-build/ docs/_build/ .coverage coverage.xml junit.xml uv.lock poetry.lock
      pdm.lock Pipfile.lock`,
  },
  { manifests: "Cargo.toml", outputs: "target/ Cargo.lock" },
  { manifests: "tauri.conf.json tauri.conf.json5 Tauri.toml", outputs: "gen/schemas/" },
  {
    manifests: "go.mod go.work",
    outputs: "dist/ coverage.out coverage.txt coverage.html cover.out go.work.sum",
  },
  { manifests: "pom.xml", outputs: "target/ .mvn/wrapper/maven-wrapper.jar .flattened-pom.xml" },
  {
    manifests: "build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
    outputs: "build/ out/ .gradle/ .kotlin/ .cxx/",
  },
  {
    manifests: "build.sbt",
    outputs: "target/ project/target/ project/project/ .bloop/ .bsp/ .metals/",
  },
  { manifests: "project.clj deps.edn", outputs: "target/ .cpcache/" },
];

const words = (text: string) => text.split(/\s+/);

const OUTPUTS = Map.groupBy(
  ECOSYSTEMS.flatMap(({ manifests, outputs }) =>
    words(outputs).map((output) => ({
      name: output.replace(/\/$/, ""),
      folder: output.endsWith("/"),
      manifests: words(manifests),
    }))
  ),
  ({ name }) => basename(name),
);

/** Names that mean the same wherever they are. */
const LITTER_FILE = /^(\.DS_Store|Thumbs\.db|desktop\.ini)$|\.(tsbuildinfo|py[co]|class)$/;
const LITTER_FOLDER = /^(__pycache__|\.pytest_cache|\.mypy_cache|\.ruff_cache)$|\.egg-info$/;

/** Recognises what tools wrote and can write again. Ask only about paths that git ignores. */
export class GeneratedPaths {
  readonly #answers = new Map<string, boolean>();

  /** `declared` are the paths that the project's settings call disposable. */
  constructor(
    private readonly root: string,
    private readonly tracked: TrackedFiles,
    private readonly declared: readonly string[],
  ) {}

  /**
   * Rules out the folders that git does not ignore as a whole. A `build` that holds one ignored
   * signing key has the name of an output, and is none. `ignored` is what `git status` lists.
   */
  async ruleOutUnignored(git: Git, ignored: ReadonlySet<string>): Promise<void> {
    const doubtful = [...new Set([...ignored].flatMap(parentsOf))].filter((folder) =>
      OUTPUTS.has(basename(folder)) && !this.declared.includes(folder) &&
      !ignored.has(`${folder}/.gitignore`) && this.#isGenerated(folder)
    );
    const anyFileIn = (folder: string) => `${folder}/wt-any-name`;
    const covered = await ignoredAmong(git, doubtful.map(anyFileIn));
    for (const folder of doubtful) this.#answers.set(folder, covered.has(anyFileIn(folder)));
  }

  /** The generated folder that holds this path, or the path itself if it is generated. */
  rootOf(path: string): string | undefined {
    return [...parentsOf(path), path].find((candidate) => this.#isGenerated(candidate));
  }

  #isGenerated(path: string): boolean {
    if (!this.#answers.has(path)) {
      this.#answers.set(path, this.#isRecognised(path) && !this.tracked.hasAnyUnder(path));
    }
    return this.#answers.get(path)!;
  }

  #isRecognised(path: string): boolean {
    if (this.declared.includes(path)) return true;
    const info = lstat(join(this.root, path));
    if (!info) return false;
    const name = basename(path);
    if ((info.isDirectory ? LITTER_FOLDER : LITTER_FILE).test(name)) return true;
    const listed = OUTPUTS.get(name)?.some((output) =>
      output.folder !== info.isFile && `/${path}`.endsWith(`/${output.name}`) &&
      output.manifests.some((file) => this.tracked.has(path.slice(0, -output.name.length) + file))
    );
    return listed || this.#isGoOutput(path, info);
  }

  /** Go names a program after its package, so only the content tells it from a person's file. */
  #isGoOutput(path: string, info: Deno.FileInfo): boolean {
    if (basename(path) === "vendor") {
      return this.tracked.has(join(dirname(path), "go.mod")) &&
        exists(join(this.root, path, "modules.txt"));
    }
    if (!info.isFile || !(info.mode! & 0o100)) return false;
    if (!["", ...parentsOf(path)].some((at) => this.tracked.has(join(at, "go.mod")))) return false;
    using file = Deno.openSync(join(this.root, path));
    const start = new Uint8Array(32_768);
    file.readSync(start);
    const text = new TextDecoder("latin1").decode(start);
    return text.startsWith("\x7fELF")
      ? text.includes("Go\0\0")
      : text.includes("\xff Go build ID:");
  }
}
