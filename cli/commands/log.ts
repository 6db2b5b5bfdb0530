import { usageError } from "../../lib/errors.ts";
import { DEFAULT_LOG_LIMIT, GIT_EVENT_KINDS, readLog } from "../../lib/operations/history/log.ts";
import { parseMoment } from "../../lib/system/duration.ts";
import { defineCommand, flag } from "../command.ts";
import { ROUTES } from "../routes.ts";
import { printTimeline } from "../ui/timeline.ts";

const SCREEN_LIMIT = 50;
/** wt's operations that are not commands of their own. */
const OTHER_OPERATIONS = ["undo", "retain", "delete-branch"];

export default defineCommand({
  description: `Newest first. The kinds are checkout, branch-created, branch-moved,
branch-renamed, branch-deleted, upstream-changed, upstream-moved,
upstream-gone, the names of wt's commands, such as new and retire, and
${OTHER_OPERATIONS.join(", ")}.`,
  examples: [
    ["wt log --since 2h", "See what happened over lunch"],
    ["wt log add-history-search", "Follow one worktree"],
    ["wt log --kind branch-deleted", "Find a branch for `wt restore --branch`"],
  ],
  args: [{
    name: "name",
    brief: "A worktree or a branch (default: the whole repository)",
    complete: "worktree",
  }],
  flags: {
    since: flag.parsed(
      "when",
      "From a time on: 30m, 3d or 2027-01-31",
      (text) => parseMoment(text),
    ),
    kind: flag.texts("kind", "Only these kinds; repeat it, or use commas"),
    limit: flag.integer(
      "count",
      `At most this many (default: ${SCREEN_LIMIT}, or ${DEFAULT_LOG_LIMIT} as JSON)`,
      { short: "n" },
    ),
  },
  async run({ args: [name], flags, ui, open }) {
    const kinds = flags.kind.flatMap((text) => text.split(","));
    await requireKinds(kinds);
    const limit = flags.limit ?? (ui.json ? DEFAULT_LOG_LIMIT : SCREEN_LIMIT);
    const found = await readLog(await open(), {
      name,
      since: flags.since,
      kinds,
      limit: limit + 1,
    });
    const events = found.slice(0, limit);
    if (ui.json) ui.printJson(events);
    else if (events.length > 0) await printTimeline(ui, events);
    else ui.tell("No events");
    if (found.length > limit && flags.limit === undefined) {
      ui.tell(`These are the latest ${limit} events. --limit shows more.`);
    }
  },
});

async function requireKinds(kinds: string[]): Promise<void> {
  const commands = Object.keys(ROUTES).map((name) => name.split(" ")[0]!);
  const known = [...GIT_EVENT_KINDS, ...commands, ...OTHER_OPERATIONS];
  const unknown = kinds.find((kind) => !known.includes(kind));
  if (unknown === undefined) return;
  const { nearest } = await import("../../lib/system/suggest.ts");
  throw usageError(`There is no kind of event "${unknown}"`, {
    hint: `The closest is ${nearest(unknown, known)}. \`wt log --help\` lists them.`,
  });
}
