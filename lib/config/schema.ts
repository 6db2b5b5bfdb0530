import * as z from "../../deps/zod.ts";
import { agentSettingsShape } from "./agent_schema.ts";
import { described, text } from "./schema_parts.ts";

/** Why a path cannot name something inside the project, if it cannot. */
function pathFault(path: string): string | undefined {
  const parts = path.split("/").filter((part) => part !== "" && part !== ".");
  if (/^([/~]|[A-Za-z]:[\\/])/.test(path)) return "must be relative to the project, not absolute";
  if (path.includes("\\")) return "must use / between folders, not \\";
  if (parts.includes("..")) return "must stay inside the project, without ..";
  if (parts.some((part) => part.toLowerCase() === ".git")) return "must not reach into .git";
  if (parts.length === 0) return "must name something inside the project";
  if (/[*?]|\p{Cc}/u.test(path)) return "must be a plain path, without wildcards";
  if (path !== path.trim()) return "must not start or end with a space";
}

const paths = z.array(
  z.string().check(z.superRefine((path, context) => {
    const fault = pathFault(path);
    if (fault) context.addIssue({ code: "custom", message: `${JSON.stringify(path)} ${fault}` });
  })),
);

const portName = z.string().check(
  z.regex(/^(?!WT_|PATH$|HOME$)[A-Za-z_]\w*$/, 'must be a variable name of its own, like "PORT"'),
);

const projectShape = {
  base: described("The revision that new tasks start from.", text),
  fetch: described("Fetch the base before every `wt new`.", z.boolean()),
  branch_prefix: described('Put before each generated branch name, like "task/".', z.string()),
  disposable: described("Ignored folders that may be deleted, besides the recognised ones.", paths),
  link: described("Ignored folders to symlink to the primary's.", paths),
  ports: described(
    "Each worktree gets its own free port under each of these variable names.",
    z.array(portName).check(z.maxLength(32)),
  ),
  setup: described("A shell command for every new or restored worktree, after install.", text),
  teardown: described("A shell command to run before a worktree is removed.", text),
  install: described(
    "false turns the detected install off; a table replaces it.",
    z.union([
      z.boolean(),
      z.strictObject({
        run: text.check(z.describe("The shell command that installs dependencies.")),
        inputs: described("The files that determine the result.", paths),
        outputs: described("The ignored folders that it writes.", paths),
      }),
    ], 'must be true, false or { run = "...", inputs = [...], outputs = [...] }'),
  ),
  pool: z.optional(z.strictObject({
    spares: described(
      "How many spare worktrees to keep ready. 0 turns the pool off.",
      z.int().check(z.minimum(0), z.maximum(32)),
    ),
  })),
  hooks: z.optional(z.strictObject({
    install: described("Let the first `wt new` install the git hooks.", z.boolean()),
    provision: described("Give a plain `git worktree add` the included files too.", z.boolean()),
  })),
};

/** `worktree.toml` */
export const projectSchema = z.strictObject(projectShape);

/** The user's `config.toml`: defaults for every project, and keys that a repository may not set. */
export const userSchema = z.strictObject({
  ...projectShape,
  base_dir: described("The folder for new worktrees.", text),
  ...agentSettingsShape,
});

export type SettingsFile = z.infer<typeof userSchema>;
