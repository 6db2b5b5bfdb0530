import { usageError } from "../../lib/errors.ts";
import {
  knownRepositories,
  openIfRepository,
  openKnownRepository,
} from "../../lib/operations/every_repository.ts";
import type { KnownRepository } from "../../lib/store/repositories.ts";
import { defineCommand, type Invocation } from "../command.ts";
import { actOn } from "../inventory/actions.ts";
import { listEntries, pickEntry } from "../inventory/entries.ts";
import { pickOne } from "../ui/prompts.ts";

export default defineCommand({
  examples: [["wt", "Browse the worktrees of every project"]],
  async run(invocation) {
    const { context, ui } = invocation;
    if (!ui.interactive || ui.json) {
      throw usageError("The inventory is for a person at a terminal", {
        hint: "Scripts can use `wt list --all --json`.",
      });
    }
    using here = await openIfRepository(context, { upkeep: false });
    const isHere = ({ id }: KnownRepository) => Number(id === here?.repositoryId);
    const projects = knownRepositories(context).sort((a, b) => isHere(b) - isHere(a));
    if (projects.length === 0) {
      ui.tell("wt has not been used in any repository yet.");
      return ui.tell('In one, run `wt new "<task>"`. `wt --help` lists every command.');
    }
    if (projects.length === 1) return void await browse(invocation, projects[0]!, false);
    for (;;) {
      const project = await pickProject(invocation, projects);
      if (!project || await browse(invocation, project, true) === "done") return;
    }
  },
});

function pickProject({ context, ui }: Invocation, projects: KnownRepository[]) {
  const home = `${context.env.HOME}/`;
  const choices = projects.map((project) => {
    const path = project.primary ?? project.commonDir;
    const place = path.startsWith(home) ? `~/${path.slice(home.length)}` : path;
    const isAmbiguous = projects.some((other) => other !== project && other.name === project.name);
    return { value: project, label: isAmbiguous ? `${project.name}  ${place}` : project.name };
  });
  return pickOne(ui, "Which project?", [...choices, { value: undefined, label: "Quit" }]);
}

/** Shows a project's worktrees, afresh after each action, until the user opens one or leaves. */
async function browse(
  invocation: Invocation,
  project: KnownRepository,
  hasOthers: boolean,
): Promise<"done" | "projects"> {
  const { context, ui } = invocation;
  for (;;) {
    using ws = await openKnownRepository(context, project);
    const entries = await listEntries(ws);
    if (entries.length === 0) {
      ui.tell(`${project.name} has no worktrees yet. Make one with \`wt new "<task>"\`.`);
      return "projects";
    }
    const picked = await pickEntry(ui, project.name, entries, hasOthers);
    if (typeof picked === "string") return picked;
    if (await actOn(invocation, ws, picked) === "opened") return "done";
  }
}
