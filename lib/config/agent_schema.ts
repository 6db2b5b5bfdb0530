import * as z from "../../deps/zod.ts";
import { described, text } from "./schema_parts.ts";

const words = z.array(
  z.string().check(z.regex(/^[^\0]*$/, "must not hold NUL")),
  'must be a list of words, like ["program", "--flag"]',
);
const command = words.check(z.refine(([program]) => !!program, "must start with a program"));
const promptWords = words.check(
  z.refine((list) => list.some((word) => word.includes("{prompt}")), 'must hold "{prompt}"'),
);

const agent = z.strictObject({
  command: described(
    "The program, and the arguments that it always gets.",
    command.check(z.refine(
      (list) => !list.some((word) => word.includes("{prompt}")),
      'must not hold "{prompt}"; put those arguments under the key "prompt"',
    )),
  ),
  prompt: described(
    'The arguments that pass a first prompt, like ["--prompt", "{prompt}"]. Without them it is typed.',
    promptWords,
  ),
  one_shot: described("The arguments that run a prompt to its end, for --headless.", promptWords),
  naming: described("A whole command that answers a prompt with its tools off.", command),
});

const naming = z.strictObject({
  enabled: described("false turns AI names off.", z.boolean()),
  agent: described("The agent that names every task.", text),
  command: described(
    'The command that names every task. It gets the prompt as "{prompt}", or else on stdin.',
    command,
  ),
}).check(z.refine(({ agent, command }) => !agent || !command, "takes agent or command, not both"));

/** The user's settings for agents. A repository may not set these. */
export const agentSettingsShape = {
  agent: described("The agent that `wt new` starts in a terminal, unless told otherwise.", text),
  agents: described("Your own agents, and changes to built-in ones.", z.record(z.string(), agent)),
  naming: described("Where better branch names and titles come from.", naming),
};
