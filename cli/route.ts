import type { Command } from "./command.ts";

/** A command's place in the help. Its module is loaded only when it is used. */
export interface Route {
  /** One line of at most 62 characters. */
  summary: string;
  load(): Promise<{ default: Command }>;
  /** For commands that only wt itself runs. */
  hidden?: boolean;
}

/** By the words that are typed: "list", or "pool fill". */
export type Routes = Record<string, Route>;
