import type { Project } from "../config/settings.ts";
import type { Chore } from "../journal/chores.ts";
import type { Resumer } from "../journal/intents.ts";
import type { Located } from "../store/locate.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import type { ListedCheckout, ListOptions } from "./list.ts";

/** Something about a checkout that the user should know, with a stable code and a next step. */
export interface Notice {
  code: string;
  message: string;
  hint?: string;
  /** A word or two for `wt list`. Without it, only `wt status` shows the notice. */
  label?: string;
}

/** Something that `wt verify` reports. */
export interface Problem {
  code: string;
  /** The worktree's name, or a path. */
  subject: string;
  message: string;
  /** What a person can do about it. */
  hint?: string;
  /** Present when `wt doctor` can mend it without losing anything. */
  mend?: (ws: Workspace) => Promise<void>;
}

/** Retiring needs a clean worktree. Discarding saves whatever is in it. */
export type RemovalMode = "retire" | "discard";

export interface Row {
  located: Located;
  listed: ListedCheckout;
}

/**
 * How one area of wt takes part in the flows that all share. Every command loads these, so they
 * keep their static imports small, and load the rest when there is work.
 */
export interface Area {
  /** By the kind of intent. */
  resumers?: Record<string, () => Promise<Resumer>>;
  /** By the kind of chore. */
  chores?: Record<string, () => Promise<Chore>>;
  /** Runs whenever a repository is opened, after abandoned operations were resumed. */
  catchUp?(ws: Workspace): void | Promise<void>;
  /** Runs after a new worktree was provisioned, and after `wt init` without one. */
  afterCreate?(ws: Workspace, project: Project, worktree?: Worktree): void | Promise<void>;
  /** Runs when a worktree's setup has succeeded. */
  afterSetup?(ws: Workspace, worktree: Worktree): void | Promise<void>;
  /** The area's own reasons to keep a worktree. Looks without writing. */
  blockRemoval?(ws: Workspace, worktree: Worktree, mode: RemovalMode): Promise<Notice[]>;
  /** A tree that was delivered from the worktree. Files that still equal it are not lost work. */
  deliveredTree?(ws: Workspace, worktree: Worktree): string | undefined;
  /** Runs under the worktree's lock once a removal is confirmed, before the last check. */
  beforeRemoval?(ws: Workspace, worktree: Worktree, mode: RemovalMode): Promise<void>;
  /** Runs when a retired worktree is dropped for good, so that the area drops its traces too. */
  forget?(ws: Workspace, worktree: Worktree): void | Promise<void>;
  /** Adds the area's fields and notices to the rows of `wt list` and `wt status`. */
  annotate?(ws: Workspace, rows: Row[], options: ListOptions): void | Promise<void>;
  /** Looks without writing. */
  findProblems?(ws: Workspace): Promise<Problem[]>;
}
