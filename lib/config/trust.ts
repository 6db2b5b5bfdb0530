import { refusal, type WtError } from "../errors.ts";
import { storeTrust, trustedCommands } from "../store/trust.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import type { Project } from "./settings.ts";

export type CommandKey = "install" | "setup" | "teardown";
export type ProjectCommands = Partial<Record<CommandKey, string>>;

/** The commands that the repository asks to run. The user's own settings need no consent. */
export function projectCommands({ own }: Project): ProjectCommands {
  const install = typeof own.install === "object" ? own.install.run : undefined;
  const commands = Object.entries({ install, setup: own.setup, teardown: own.teardown });
  return Object.fromEntries(commands.filter(([, command]) => command !== undefined));
}

/** Which of these commands the repository sets without the user's consent to that exact text. */
export function untrustedCommands(
  ws: Workspace,
  project: Project,
  keys: readonly CommandKey[] = ["install", "setup", "teardown"],
): CommandKey[] {
  const asked = projectCommands(project);
  const trusted: ProjectCommands = JSON.parse(trustedCommands(ws, project.folder) ?? "{}");
  return keys.filter((key) => asked[key] !== undefined && asked[key] !== trusted[key]);
}

/** Records consent to the commands as they were when `project` was read. */
export function trustProject(ws: Workspace, project: Project): void {
  storeTrust(ws, project.folder, JSON.stringify(projectCommands(project)));
}

export function untrustedError(project: Project, keys: readonly CommandKey[]): WtError {
  const commands = projectCommands(project);
  const where = project.folder && ` in ${shellQuote(project.folder)}`;
  return refusal("untrusted", `${project.ownPath} has commands that you have not trusted`, {
    evidence: keys.map((key) => `${key}: ${commands[key]}`),
    hint: `Read them, then run \`wt trust\`${where}.`,
  });
}
