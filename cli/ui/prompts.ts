import { interruption, refusal } from "../../lib/errors.ts";
import type { Terminal } from "./terminal.ts";
import { printable } from "./text.ts";

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
  disabled?: boolean;
}

/** Loads the prompt library, set to draw on stderr. Ctrl-C and Escape become an interruption. */
async function ask<Answer>(
  ui: Terminal,
  prompt: (
    clack: typeof import("npm:@clack/prompts@1.9.1"),
    common: { output: typeof import("node:process").stderr; signal: AbortSignal },
  ) => Promise<Answer | symbol>,
): Promise<Answer> {
  const [clack, { stderr }] = await Promise.all([
    import("npm:@clack/prompts@1.9.1"),
    import("node:process"),
  ]);
  const answer = await prompt(clack, { output: stderr, signal: ui.signal });
  if (clack.isCancel(answer)) throw interruption();
  return answer as Answer;
}

function options<Value>(choices: readonly Choice<Value>[]) {
  return choices.map(({ label, hint, disabled }, value) => (
    { value, label: printable(label), hint: hint && printable(hint), disabled }
  ));
}

/** Asks a yes-or-no question whose default is no. */
export function confirm(ui: Terminal, question: string): Promise<boolean> {
  const message = printable(question);
  return ask<boolean>(
    ui,
    (clack, common) => clack.confirm({ ...common, message, initialValue: false }),
  );
}

export async function pickOne<Value>(
  ui: Terminal,
  question: string,
  choices: readonly Choice<Value>[],
): Promise<Value> {
  const prompt = { message: printable(question), options: options(choices) };
  const index = await ask<number>(ui, (clack, common) => clack.select({ ...common, ...prompt }));
  return choices[index]!.value;
}

/** Boxes that all start unticked. */
export async function pickMany<Value>(
  ui: Terminal,
  question: string,
  choices: readonly Choice<Value>[],
): Promise<Value[]> {
  const prompt = { message: printable(question), options: options(choices), required: false };
  const ticked = await ask<number[]>(
    ui,
    (clack, common) => clack.multiselect({ ...common, ...prompt }),
  );
  return ticked.map((index) => choices[index]!).filter(({ disabled }) => !disabled)
    .map(({ value }) => value);
}

/** Refuses, unless there is a person to ask. */
export function requireInteractive(ui: Terminal, action: string): void {
  if (ui.interactive) return;
  throw refusal("confirmation_required", `${action} needs confirmation, and there is no terminal`, {
    hint: "Run it again with --yes.",
  });
}

/** Returns only if the user agrees, by `--yes` or at a prompt. */
export async function requireConsent(
  ui: Terminal,
  { yes, question }: { yes: boolean; question: string },
): Promise<void> {
  if (yes) return;
  requireInteractive(ui, "This");
  if (!await confirm(ui, question)) throw refusal("declined", "Nothing was changed");
}
