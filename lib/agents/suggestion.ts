import { join } from "node:path";
import type { Context } from "../context.ts";
import { failure } from "../errors.ts";
import type { NamingProvider, Suggestion } from "../store/namings.ts";
import { readAtMost } from "../system/bounded_read.ts";
import { startEarly } from "../system/concurrency.ts";
import { removeTree } from "../system/files.ts";
import { endProcessGroup, spawn } from "../system/process.ts";
import { decode, formatSpan, nonEmptyLines } from "../system/text.ts";
import { takesPrompt, withPrompt } from "./launch.ts";

const DEADLINE_MS = 45_000;
const REQUEST_LIMIT = 4000;
const ANSWER_LIMIT = 1 << 18;

/** Asks the provider for a name, in an empty folder of its own. */
export async function askForName(
  context: Context,
  provider: NamingProvider,
  task: string,
  deadlineMs = DEADLINE_MS,
): Promise<Suggestion> {
  const cwd = Deno.makeTempDirSync({ prefix: "wt-naming-" });
  try {
    for (const [name, content] of Object.entries(provider.files ?? {})) {
      Deno.writeTextFileSync(join(cwd, name), content);
    }
    const { code, stdout, stderr } = await run(context, provider, cwd, promptFor(task), deadlineMs);
    const suggestion = code === 0 ? parseSuggestion(stdout) : undefined;
    if (suggestion) return suggestion;
    const fault = code === 0 ? "gave no name" : `exited with ${code}`;
    throw failure("naming_failed", `${provider.command[0]} ${fault}`, {
      evidence: nonEmptyLines(`${stderr}\n${stdout}`).slice(-2).map((line) => line.slice(0, 200)),
    });
  } finally {
    await removeTree(cwd);
  }
}

function promptFor(task: string): string {
  // Several agents attach the file that follows an @, whatever their tools.
  const quoted = JSON.stringify(task.slice(0, REQUEST_LIMIT)).replaceAll("@", "\\u0040");
  return `Name the coding task quoted below. Do not carry it out. Answer with one line of JSON and \
nothing else: an object with the string keys "branch" (two to five lower-case English words joined \
by hyphens) and "title" (at most 60 characters, in the task's language).\n\nTask: ${quoted}`;
}

/** The suggestion that is the whole answer, a fenced block in it, or a line of it. */
export function parseSuggestion(answer: string): Suggestion | undefined {
  const fenced = /^```\w*\s*\n([^`]*)^```/m.exec(answer)?.[1];
  const whole = parseJson(answer) ?? parseJson(fenced ?? "");
  const values = whole === undefined ? nonEmptyLines(answer).map(parseJson) : [whole];
  return values.findLast(isSuggestion);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function isSuggestion(value: unknown): value is Suggestion {
  if (typeof value !== "object" || value === null) return false;
  const { branch, title, ...others } = value as Record<string, unknown>;
  return Object.keys(others).length === 0 &&
    typeof branch === "string" && /^[a-z0-9][\w /-]{0,99}$/i.test(branch) &&
    typeof title === "string" && /^(?=.*\S)\P{Cc}{1,200}$/u.test(title);
}

async function run(
  context: Context,
  { command, env }: NamingProvider,
  cwd: string,
  prompt: string,
  deadlineMs: number,
): Promise<{ code: number; stdout: string; stderr: string }> {
  const onStdin = !takesPrompt(command);
  const child = spawn(context, withPrompt(command, prompt), {
    cwd,
    env,
    stdin: onStdin ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
    detached: true,
  });
  if (onStdin) startEarly(new Blob([prompt]).stream().pipeTo(child.stdin));
  const read = (stream: ReadableStream<Uint8Array>) =>
    startEarly(readAtMost(stream, ANSWER_LIMIT, `The answer of ${command[0]}`).then(decode));
  const [stdout, stderr] = [read(child.stdout), read(child.stderr)];
  // Whatever it leaves running would hold the pipes open.
  const ended = child.status.then(({ code }) => endProcessGroup(child.pid).then(() => code));
  const stop = AbortSignal.any([context.signal, AbortSignal.timeout(deadlineMs)]);
  const stopped = new Promise<undefined>((resolve) => stop.onabort = () => resolve(undefined));
  try {
    const result = await Promise.race([Promise.all([ended, stdout, stderr]), stopped]);
    context.signal.throwIfAborted();
    if (result) return { code: result[0], stdout: result[1], stderr: result[2] };
    throw failure("naming_failed", `${command[0]} gave no answer in ${formatSpan(deadlineMs)}`);
  } finally {
    await endProcessGroup(child.pid);
  }
}
