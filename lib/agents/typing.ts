import type { Context } from "../context.ts";
import type { Pane } from "../store/agent_runs.ts";
import { sleep } from "../system/concurrency.ts";
import { onPane, paste } from "./tmux.ts";

const QUIET_MS = 900;
const PATIENCE_MS = 20_000;
const POLL_MS = 100;
/** Some agents take an Enter that comes right after a paste for part of it. */
const BEFORE_ENTER_MS = 300;

/** What changes when a program writes to the pane. */
export async function paneState(context: Context, pane: Pane): Promise<string> {
  const parts = await Promise.all([
    onPane(context, pane, ["capture-pane", "-p", "-e"]),
    onPane(context, pane, ["display-message", "-p", "#{history_size} #{cursor_x} #{cursor_y}"]),
  ]);
  return parts.join("");
}

/** Waits until something has differed from `before` and then stood still, or patience runs out. */
export async function waitForQuiet(
  look: () => Promise<string>,
  before: string,
  { quietMs = QUIET_MS, patienceMs = PATIENCE_MS } = {},
): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (let last = before, quietAt = Infinity; Date.now() < Math.min(deadline, quietAt);) {
    await sleep(POLL_MS);
    const now = await look();
    if (now !== last) [last, quietAt] = [now, Date.now() + quietMs];
  }
}

/** Types a prompt into the program that is starting in the pane. The context's signal stops it. */
export async function typeWhenQuiet(
  context: Context,
  pane: Pane,
  prompt: string,
  before: string,
): Promise<void> {
  await waitForQuiet(() => paneState(context, pane), before);
  await paste(context, pane, prompt);
  await sleep(BEFORE_ENTER_MS);
  await onPane(context, pane, ["send-keys", "Enter"]);
}
