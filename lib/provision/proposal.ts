import { basename, join, relative } from "node:path";
import { DEPENDENCY_FOLDERS } from "../config/include.ts";
import type { Project } from "../config/settings.ts";
import { readStatus } from "../git/status.ts";
import { isWithin } from "../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { plannedInstalls } from "./detect_installs.ts";
import { Folder } from "./installers/installer.ts";
import { readPackageJson } from "./installers/package_json.ts";

/** Names of ignored files that a checkout usually cannot run without. */
const LOCAL_FILE =
  /^(\.env(\..+|rc)?|.+\.env|\.dev\.vars|\.npmrc|local\.properties|master\.key|secrets?\.(json|ya?ml|toml)|.+[._]local(\.\w+)?|local_settings\.py|.+\.override\.ya?ml)$/;

/** A `.worktreeinclude` for the ignored settings files that are in the primary now. */
export async function proposeIncludes(ws: Workspace, folder: string): Promise<string> {
  const found = (await readStatus(ws.git, { ignored: true }))
    .filter(({ code, path }) => code === "!!" && isWithin(path, folder) && !path.endsWith("/"))
    .map(({ path }) => relative(folder, path))
    .filter((path) => LOCAL_FILE.test(basename(path)) && !/[\r\n]/.test(path))
    .filter((path) => !path.split("/").some((part) => DEPENDENCY_FOLDERS.includes(part)))
    .map((path) => `/${path.replace(/[\\*?[]/g, "\\$&")}`);
  return [
    "# Ignored files to copy into each new worktree, in .gitignore syntax.",
    ...found.length > 0 ? found : [".env", ".env.local"],
    "",
  ].join("\n");
}

/** A `worktree.toml` whose commands are only suggested, so that it needs no trust as it stands. */
export function proposeSettings(primary: string, project: Project): string {
  const folder = new Folder(join(primary, project.folder));
  const installs = plannedInstalls(primary, project).map(({ command }) =>
    command.filter((word) => !word.startsWith("-")).join(" ")
  );
  const { scripts = {} } = readPackageJson(folder);
  const script = ["setup", "bootstrap", "db:migrate", "codegen", "generate"].find((s) =>
    scripts[s]
  );
  const setup =
    ["bin/setup", "script/setup", "scripts/setup.sh"].find((file) => folder.has(file)) ??
      (script ? `${installs[0]?.split(" ")[0] ?? "npm"} run ${script}` : "make setup");
  const serves = scripts.dev ?? scripts.start;
  return `# Settings for wt, all optional. \`wt config\` shows what is in effect.

# Detected install: ${installs.join(", ") || "none"}. To change it:
# install = false
# install = { run = "make deps", inputs = ["lock"], outputs = ["deps"] }

# Each worktree gets a free port under each name. Your server has to read
# it, as in: wt exec -- sh -c 'npx vite --port $PORT'
${serves ? "" : "# "}ports = ["PORT"]

# Commands run only after \`wt trust\`.
# setup = "${setup}"
# teardown = "make teardown"

# base = "origin/develop"
# branch_prefix = "task/"
# link = [".cache/models"]
# disposable = ["tmp"]
`;
}
