import { loadIncludeRules } from "../config/include.ts";
import { currentProject } from "../config/settings.ts";
import { type CommandKey, untrustedCommands } from "../config/trust.ts";
import { plannedInstalls } from "../provision/detect_installs.ts";
import type { Workspace } from "../workspace.ts";
import { baseDirFor } from "../worktrees/base_dir.ts";

export type SettingSource = "flag" | "project" | "user" | "default";

export interface EffectiveSettings {
  project: string;
  files: { project: string | null; user: string; database: string };
  /** By dotted key. `null` means not set. */
  settings: Record<string, { value: unknown; source: SettingSource }>;
  /** The commands that an install would run in the primary's files. */
  installs: string[];
  untrusted: CommandKey[];
  include: { path: string; patterns: string[]; faults: string[] } | null;
}

/** The settings in effect in the current folder, and where each one came from. */
export async function effectiveSettings(ws: Workspace): Promise<EffectiveSettings> {
  const { context, repository: { primary } } = ws;
  const project = await currentProject(ws);
  const [own, user] = [project.own, project.user].map((file) => new Map(flatten(file)));
  const sourceOf = (key: string): SettingSource => {
    if (key === "base_dir" && context.baseDir) return "flag";
    return own!.has(key) ? "project" : user!.has(key) ? "user" : "default";
  };
  const unset = { base: null, setup: null, teardown: null, agent: null };
  const values = { ...unset, ...project.settings, base_dir: baseDirFor(ws, project.settings) };
  const rules = await loadIncludeRules(ws, project.folder);
  return {
    project: project.folder,
    files: {
      project: project.ownPath ?? null,
      user: context.userSettingsPath,
      database: context.databasePath,
    },
    settings: Object.fromEntries(
      flatten(values).sort(([a], [b]) => a < b ? -1 : 1)
        .map(([key, value]) => [key, { value, source: sourceOf(key) }]),
    ),
    installs: primary && project.settings.install === true
      ? plannedInstalls(primary, project).map(({ command }) => command.join(" "))
      : [],
    untrusted: untrustedCommands(ws, project),
    include: rules ? { path: rules.path, patterns: rules.patterns, faults: rules.faults } : null,
  };
}

/** Tables become dotted keys. `install` is set as a whole, so it stays whole. */
function flatten(table: object, prefix = ""): [string, unknown][] {
  return Object.entries(table).flatMap(([name, value]): [string, unknown][] => {
    const key = prefix + name;
    const nested = value && typeof value === "object" && !Array.isArray(value) && key !== "install";
    return nested ? flatten(value, `${key}.`) : [[key, value]];
  });
}
