import { isAbsolute, join, normalize, relative } from "node:path";
import type { Context } from "../context.ts";
import { isWithin, realPath, selfAndParents } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import type { SettingsFile } from "./schema.ts";
import {
  invalidSettings,
  readProjectFile,
  readSettingsFile,
  SETTINGS_FILE,
  type SettingsText,
} from "./source.ts";

export interface CustomInstall {
  run: string;
  inputs: string[];
  outputs: string[];
}

/** The effective settings. Paths are relative to the project's folder. */
export interface Settings extends SettingsFile {
  fetch: boolean;
  branch_prefix: string;
  disposable: string[];
  link: string[];
  ports: string[];
  install: boolean | CustomInstall;
  pool: { spares: number };
  hooks: { install: boolean; provision: boolean };
}

export interface Project {
  /** Relative to the checkout; "" at the root. */
  folder: string;
  settings: Settings;
  /** What `worktree.toml` says by itself, and where it was read. */
  own: SettingsFile;
  ownPath: string | undefined;
  /** What the user's `config.toml` says by itself. */
  user: SettingsFile;
}

const DEFAULTS: Settings = {
  fetch: false,
  branch_prefix: "",
  disposable: [],
  link: [],
  ports: [],
  install: true,
  pool: { spares: 1 },
  hooks: { install: true, provision: false },
};

/** The project that the context's folder lies in. */
export async function currentProject(ws: Workspace): Promise<Project> {
  const { current } = ws.repository;
  const here = current ? relative(current, realPath(ws.context.cwd)) : "";
  for (const folder of selfAndParents(here.startsWith("../") ? "" : here)) {
    const file = await readProjectFile(ws, join(folder, SETTINGS_FILE));
    if (file) return await buildProject(ws, folder, file);
  }
  return await buildProject(ws, "", undefined);
}

/** The project in a known folder, such as the one that a worktree remembers. */
export async function loadProject(ws: Workspace, folder: string): Promise<Project> {
  return await buildProject(ws, folder, await readProjectFile(ws, join(folder, SETTINGS_FILE)));
}

export async function loadUserSettings(context: Context): Promise<SettingsFile> {
  const user = await parse(readSettingsFile(context.userSettingsPath), "user");
  if (user.base_dir === undefined) return user;
  const base_dir = user.base_dir.replace(/^~(?=\/|$)/, () => context.env.HOME ?? "~");
  if (isAbsolute(base_dir)) return { ...user, base_dir };
  throw invalidSettings(context.userSettingsPath, ["base_dir: must start with / or ~/"]);
}

async function parse(
  file: SettingsText | undefined,
  owner: "project" | "user",
): Promise<SettingsFile> {
  // Loading zod costs more than most commands, and many repositories have no settings.
  return file ? (await import("./parse.ts")).parseSettings(file, owner) : {};
}

async function buildProject(
  ws: Workspace,
  folder: string,
  file: SettingsText | undefined,
): Promise<Project> {
  const [user, own] = await Promise.all([loadUserSettings(ws.context), parse(file, "project")]);
  const merged = { ...DEFAULTS, ...user, ...own };
  const { install } = merged;
  const settings: Settings = {
    ...merged,
    disposable: tidy(merged.disposable),
    link: tidy(merged.link),
    ports: [...new Set(merged.ports)],
    install: typeof install === "boolean"
      ? install
      : { run: install.run, inputs: tidy(install.inputs), outputs: tidy(install.outputs) },
    pool: { ...DEFAULTS.pool, ...user.pool, ...own.pool },
    hooks: { ...DEFAULTS.hooks, ...user.hooks, ...own.hooks },
  };
  const faults = pathRuleFaults(settings, ws.repository.primary, folder);
  if (faults.length > 0) throw invalidSettings(file?.path ?? ws.context.userSettingsPath, faults);
  return { folder, settings, own, ownPath: file?.path, user };
}

function tidy(paths: string[] = []): string[] {
  return [...new Set(paths.map((path) => normalize(path).replace(/\/$/, "")))];
}

function pathRuleFaults(settings: Settings, primary: string | undefined, folder: string): string[] {
  const { link, disposable, install } = settings;
  const outputs = typeof install === "object" ? install.outputs : [];
  const rules = Object.entries({ link, disposable, "install.outputs": outputs })
    .flatMap(([key, paths]) => paths.map((path) => ({ key, path, label: `${key}: "${path}"` })));
  return rules.flatMap(({ key, path, label }, index) => {
    const overlapped = rules.slice(0, index).find((earlier) =>
      (earlier.key === "link" || earlier.key === key) &&
      (isWithin(path, earlier.path) || isWithin(earlier.path, path))
    );
    if (overlapped) return `${label} overlaps ${overlapped.label}`;
    if (key === "link" && install === true && /(^|\/)(node_modules|\.venv)$/.test(path)) {
      return `${label} would let a task's install rewrite the primary's; wt installs it for you`;
    }
    const target = primary && realPath(join(primary, folder, path));
    if (target && !isWithin(target, primary)) {
      return `${label} follows a symlink out of the repository`;
    }
    return target && isWithin(target, join(primary, ".git")) ? `${label} leads into .git` : [];
  });
}
