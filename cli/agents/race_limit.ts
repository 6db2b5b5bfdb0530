/** The most worktrees that one `wt new` makes. */
export const RACE_LIMIT = 8;
