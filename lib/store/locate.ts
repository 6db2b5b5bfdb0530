import { basename, isAbsolute, resolve } from "node:path";
import { failure, refusal, usageError } from "../errors.ts";
import { type Checkout, listCheckouts } from "../git/checkouts.ts";
import { isWithin, realPath } from "../system/files.ts";
import { nearest } from "../system/suggest.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { isInPlace } from "./ownership.ts";
import { liveWorktrees, retiredWorktrees, type Worktree } from "./worktrees.ts";

/** A checkout that a user can name, whoever owns it. */
export interface Located {
  kind: "worktree" | "primary" | "external";
  name: string;
  path: string;
  /** The branch checked out now, which may differ from the record's. */
  branch: string | null;
  /** Git's view. Absent when git no longer lists the checkout. */
  checkout?: Checkout;
  /** The record, for a checkout that wt owns. */
  worktree?: Worktree;
}

/** Whether a checkout is one of wt's hidden ones: a spare, or one being made or deleted. */
export function isHiddenCheckout(path: string): boolean {
  return basename(path).startsWith(".wt-");
}

/** The primary, then wt's live worktrees, then external checkouts. */
export async function listLocated(ws: Workspace): Promise<Located[]> {
  const { primary, commonDir } = ws.repository;
  const checkouts = new Map((await listCheckouts(ws.git)).map((checkout) => {
    // With a separate git directory, git lists that in place of the main checkout.
    const path = checkout.path === commonDir ? primary ?? commonDir : checkout.path;
    return [path, { ...checkout, path }];
  }));
  const owned = liveWorktrees(ws).map((worktree): Located => {
    const { name, path } = worktree;
    const listed = checkouts.get(path);
    const checkout = listed?.prunable || isInPlace(ws, worktree) ? listed : undefined;
    if (checkout) checkouts.delete(path);
    const kind = checkout && path === primary ? "primary" : "worktree";
    return { kind, name, path, branch: (checkout ?? worktree).branch, checkout, worktree };
  });
  const others = [...checkouts.values()].filter(({ path }) => !isHiddenCheckout(path))
    .map((checkout): Located => {
      const { path, branch } = checkout;
      const kind = path === primary ? "primary" : "external";
      return { kind, name: basename(path), path, branch, checkout };
    });
  const rank = ({ kind }: Located) => ["primary", "worktree", "external"].indexOf(kind);
  return [...owned, ...others].sort((a, b) => rank(a) - rank(b));
}

export function locatedRetired(ws: Workspace): Located[] {
  return retiredWorktrees(ws).map((worktree) => {
    const { name, path, branch } = worktree;
    return { kind: "worktree", name, path, branch, worktree };
  });
}

/** Finds a checkout by name, branch or path, live ones first. No query means the current one. */
export async function findCheckout(ws: Workspace, query?: string): Promise<Located | undefined> {
  const live = await listLocated(ws);
  if (query === undefined) {
    return live.find(({ path, checkout }) => checkout && path === ws.repository.current);
  }
  return match(ws, live, query, { inside: false }) ??
    match(ws, locatedRetired(ws), query, { inside: false }) ??
    // A bare word such as `src` must not select the checkout that happens to contain it.
    (isAbsolute(query) || query === "." ? match(ws, live, query, { inside: true }) : undefined);
}

function match(
  ws: Workspace,
  candidates: Located[],
  query: string,
  { inside }: { inside: boolean },
): Located | undefined {
  const path = query && realPath(resolve(ws.context.cwd, query));
  if (inside) {
    return candidates.filter((candidate) => isWithin(path, candidate.path))
      .sort((a, b) => b.path.length - a.path.length)[0];
  }
  // A name as `wt list` cuts it on a narrow screen.
  const cut = candidates.filter(({ name }) =>
    query.endsWith("…") && name.startsWith(query.slice(0, -1))
  );
  if (cut.length === 1 && query.length > 1) return cut[0];
  return candidates.find(({ name, worktree }) => worktree && name === query) ??
    candidates.find(({ branch }) => branch === query) ??
    candidates.find(({ name }) => name === query) ??
    candidates.find((candidate) => candidate.path === path) ??
    candidates.find(({ worktree }) =>
      worktree && resolve(worktree.path, worktree.project) === path
    );
}

/** Like `findCheckout`, with an error that suggests what was meant. */
export async function locate(ws: Workspace, query?: string): Promise<Located> {
  const found = await findCheckout(ws, query);
  if (found) return found;
  if (query === undefined) throw nameNeeded();
  const meant = nearest(query, liveWorktrees(ws).map(({ name }) => name));
  throw failure("not_found", `No worktree has the name, branch or path "${query}"`, {
    hint: `${meant ? `The closest is ${meant}. ` : ""}\`wt list\` shows them all.`,
  });
}

/** Like `locate`, for a checkout whose folder is there. */
export async function locatePresent(ws: Workspace, query?: string): Promise<Located> {
  return requirePresent(await locate(ws, query));
}

export function requirePresent(located: Located): Located {
  const { name, path, checkout, worktree } = located;
  if (worktree?.lifecycle === "retired") {
    throw failure("retired", `${name} is retired`, {
      hint: `Bring it back with \`wt restore ${shellQuote(name)}\`.`,
    });
  }
  if (checkout && !checkout.prunable) return located;
  throw failure("missing_folder", `The checkout of ${name} is missing from ${path}`, {
    hint: "Run `wt doctor`.",
  });
}

/** A live worktree that wt owns. */
export async function locateWorktree(ws: Workspace, query?: string): Promise<Worktree> {
  const { kind, name, worktree } = await locatePresent(ws, query);
  if (worktree) return worktree;
  if (kind === "primary") {
    if (query === undefined) throw nameNeeded();
    throw refusal("primary", `${name} is the primary checkout, not a task's worktree`, {
      hint: "`wt list` shows the worktrees.",
    });
  }
  throw refusal("not_ours", `wt did not make ${name}`, {
    hint: `Let wt manage it with \`wt adopt ${shellQuote(name)}\`.`,
  });
}

function nameNeeded(): Error {
  return usageError("This is not inside a task's worktree", {
    hint: "Name one. `wt list` shows them all.",
  });
}
