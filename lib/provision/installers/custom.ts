import { join } from "node:path";
import type { CustomInstall, Project } from "../../config/settings.ts";
import type { Install } from "./installer.ts";

/** The project's own `install` command. It is reused if it declares what it reads and writes. */
export function customInstall({ run, inputs, outputs }: CustomInstall, project: Project): Install {
  const command = ["/bin/sh", "-c", run] as const;
  const perWorktree = ["WT_", ...project.settings.ports].some((name) => run.includes(name));
  if (inputs.length === 0 || outputs.length === 0 || perWorktree) {
    return { command, keep: [], outputs };
  }
  const literal = inputs.map((path) => join(project.folder, path).replace(/[[\\]/g, "\\$&"));
  return {
    command,
    keep: [],
    outputs,
    reuse: {
      prepare: command,
      inputs: literal.flatMap((path) => [path, `${path}/**`]),
      programs: ["node", "python3", ...run.match(/^\s*[\w.-]+(?=\s)/)?.map((w) => w.trim()) ?? []],
      refresh: () => [],
    },
  };
}
