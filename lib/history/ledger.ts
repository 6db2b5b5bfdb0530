import { basename } from "node:path";
import type { Head } from "../git/heads.ts";
import { shortRef } from "../git/refs.ts";
import { addEvent, type NewEvent } from "../store/events.ts";
import {
  deleteKnownBranch,
  deleteKnownHead,
  type KnownBranch,
  knownBranch,
  type KnownHead,
  knownHeads,
  putKnownBranch,
  putKnownHead,
} from "../store/known_state.ts";
import { getWorktree, liveWorktrees, retiredWorktrees, type Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";

export const GIT_EVENT_KINDS = [
  "checkout",
  "branch-created",
  "branch-moved",
  "branch-renamed",
  "branch-deleted",
  "upstream-changed",
  "upstream-moved",
  "upstream-gone",
] as const;

type Kind = typeof GIT_EVENT_KINDS[number];
type Owner = Pick<NewEvent, "worktreeId" | "worktree">;
type Oids = [old: string | null, new: string | null];

/** What events of a checkout that wt does not own are filed under. */
export function unownedId(checkout: string): string {
  return `git:${checkout}`;
}

/**
 * Changes the known state, and records the event that each change amounts to. Stating what is
 * known already does nothing. Use it inside a transaction.
 */
export class Ledger {
  readonly heads: Map<string, KnownHead>;
  readonly #live: Worktree[];
  #retired: Worktree[] | undefined;

  constructor(readonly ws: Workspace, readonly present: readonly Head[]) {
    this.heads = knownHeads(ws);
    this.#live = liveWorktrees(ws);
  }

  /** `laterName` is what a branch that is about to be renamed is called now. */
  setTip(name: string, oid: string, time: number, laterName = name): void {
    const before = knownBranch(this.ws, name);
    if (before?.oid === oid) return;
    const fresh = { name, upstream: null, upstreamOid: null, worktreeId: null };
    const branch = this.putBranch({ ...fresh, ...before, oid }, laterName);
    const kind = before ? "branch-moved" : "branch-created";
    this.#record(kind, time, branch, [before?.oid ?? null, oid]);
  }

  delete(name: string, time: number): void {
    const branch = knownBranch(this.ws, name);
    if (!branch) return;
    deleteKnownBranch(this.ws, name);
    const upstream = branch.upstream && shortRef(branch.upstream);
    this.#record("branch-deleted", time, branch, [branch.oid, null], { upstream });
  }

  rename(from: string, to: string, time: number): void {
    const before = knownBranch(this.ws, from);
    if (!before) return;
    this.delete(to, time);
    deleteKnownBranch(this.ws, from);
    for (const head of this.heads.values()) {
      if (head.branch === from) this.putHead({ ...head, branch: to });
    }
    const branch = this.putBranch({ ...before, name: to });
    this.#record("branch-renamed", time, branch, [branch.oid, branch.oid], { oldBranch: from });
  }

  setUpstream(
    before: KnownBranch,
    upstream: string | null,
    oid: string | null,
    time: number,
  ): void {
    const changed = before.upstream !== upstream;
    if (!changed && before.upstreamOid === oid) return;
    const branch = this.putBranch({ ...before, upstream, upstreamOid: oid });
    const kind = changed ? "upstream-changed" : oid ? "upstream-moved" : "upstream-gone";
    this.#record(kind, time, branch, [before.upstreamOid, oid], {
      upstream: upstream && shortRef(upstream),
      ...changed && { oldUpstream: before.upstream && shortRef(before.upstream) },
    });
  }

  checkOut(head: KnownHead, oldOid: string | null, time: number): void {
    const oldBranch = oldOid && (this.heads.get(head.checkout)?.branch ?? null);
    this.putHead(head);
    addEvent(this.ws, {
      ...{ time, kind: "checkout", branch: head.branch, oldOid, newOid: head.oid },
      ...{ ...this.#checkoutOwner(head.checkout), detail: { oldBranch } },
    });
  }

  /** Notes a checkout's HEAD without an event. */
  putHead(head: KnownHead): void {
    this.heads.set(head.checkout, head);
    putKnownHead(this.ws, head);
    const branch = head.branch && knownBranch(this.ws, head.branch);
    if (branch) this.putBranch(branch);
  }

  dropHead(checkout: string): void {
    this.heads.delete(checkout);
    deleteKnownHead(this.ws, checkout);
  }

  /** Git names the private directory after the staging folder, before there is a record. */
  isMadeByWt(checkout: string): boolean {
    return /wt-[0-9a-f]{12}$/.test(checkout);
  }

  /** The record of a checkout that wt owns. */
  worktreeAt(checkout: string): Worktree | undefined {
    const matches = ({ gitDirName }: Worktree) => gitDirName === checkout;
    const live = this.#live.find(matches);
    if (live || this.present.some((head) => head.checkout === checkout)) return live;
    return (this.#retired ??= retiredWorktrees(this.ws)).find(matches);
  }

  /** Notes a branch without an event, tied to its worktree in a way that outlasts a retirement. */
  putBranch(branch: KnownBranch, laterName = branch.name): KnownBranch {
    const holder = this.#live.find((worktree) => worktree.branch === laterName);
    const previous = this.#live.find(({ id }) => id === branch.worktreeId);
    const tied = { ...branch, worktreeId: (previous ?? holder)?.id ?? branch.worktreeId };
    putKnownBranch(this.ws, tied);
    return tied;
  }

  #record(kind: Kind, time: number, branch: KnownBranch, [oldOid, newOid]: Oids, detail = {}) {
    const owner = this.#branchOwner(branch);
    addEvent(this.ws, { time, kind, branch: branch.name, oldOid, newOid, ...owner, detail });
  }

  /** The checkout that has the branch, else the worktree that it was made for. */
  #branchOwner({ name, worktreeId }: KnownBranch): Owner {
    const holder = [...this.heads.values()].find(({ branch }) => branch === name);
    if (holder) return this.#checkoutOwner(holder.checkout);
    const worktree = worktreeId ? getWorktree(this.ws.store, worktreeId) : undefined;
    if (worktree) return { worktreeId, worktree: worktree.name };
    const later = this.present.find(({ branch }) => branch === name);
    return later ? this.#checkoutOwner(later.checkout) : { worktreeId: null, worktree: null };
  }

  #checkoutOwner(checkout: string): Owner {
    const worktree = this.worktreeAt(checkout);
    if (worktree) return { worktreeId: worktree.id, worktree: worktree.name };
    const path = this.present.find((head) => head.checkout === checkout)?.path;
    return { worktreeId: unownedId(checkout), worktree: path ? basename(path) : checkout };
  }
}
