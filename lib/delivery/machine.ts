import { refusal } from "../errors.ts";
import type { DeliveryState, Worktree } from "../store/worktrees.ts";
import { shellQuote } from "../system/text.ts";

export type DeliveryEvent =
  | "ready"
  | "preview"
  | "undo"
  | "checkpoint"
  | "continue"
  | "finish"
  | "discard"
  | "detach"
  | "hand-off"
  | "next";

const BACK_TO_WORK = { checkpoint: "working", continue: "working", discard: "discarded" } as const;
const OUT_OF_PREVIEW = { undo: "working", finish: "delivered", detach: "detached" } as const;

/** Every move that a task can make. From `working`, preview and finish pass through `ready`. */
const TRANSITIONS: Record<DeliveryState, Partial<Record<DeliveryEvent, DeliveryState>>> = {
  working: { ...BACK_TO_WORK, ready: "ready" },
  ready: { ...BACK_TO_WORK, ready: "ready", preview: "previewing", finish: "delivered" },
  previewing: { ...BACK_TO_WORK, ...OUT_OF_PREVIEW },
  detached: { ...BACK_TO_WORK, ...OUT_OF_PREVIEW, "hand-off": "working" },
  delivered: { next: "working", discard: "discarded" },
  discarded: {},
};

/** The command that leads on from each state. */
const WAY_ON: Record<DeliveryState, string> = {
  working: "finish",
  ready: "finish",
  previewing: "continue",
  detached: "recover",
  delivered: "next",
  discarded: "restore",
};

/** The state that these events lead to. Refuses a move that the task cannot make. */
export function stateAfter(
  { name, delivery }: Pick<Worktree, "name" | "delivery">,
  ...events: DeliveryEvent[]
): DeliveryState {
  return events.reduce((state, event) => {
    const next = TRANSITIONS[state][event];
    if (next) return next;
    const code = state === "detached" ? "preview_detached" : "wrong_state";
    throw refusal(code, `${name} is ${state}, so "${events.at(-1)}" does not apply`, {
      hint: `Run ${command(WAY_ON[state], { name })} first.`,
      details: { state },
    });
  }, delivery);
}

/** A wt command for one task, as hints quote it. */
export function command(words: string, { name }: { name: string }): string {
  return `\`wt ${words} ${shellQuote(name)}\``;
}
