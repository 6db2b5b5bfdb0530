/** wt as a library. @module */
export { createWorktree } from "./lib/operations/create.ts";
