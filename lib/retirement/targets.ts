import { step } from "../context.ts";
import { toWtError } from "../errors.ts";
import { remoteNames } from "../git/config.ts";
import { defaultBranch, resolveCommit, shortRef } from "../git/refs.ts";
import { fetchRemote } from "../git/remotes.ts";
import type { Worktree } from "../store/worktrees.ts";
import type { Workspace } from "../workspace.ts";
import { upstreamOfBase } from "./upstream.ts";

/** A branch that a task's work can land in. */
export interface Target {
  name: string;
  /** The branch's name without its remote. */
  branch: string;
  remote: string | undefined;
  oid: string | undefined;
  /** Why it could not be fetched. What is known of it locally is then no proof. */
  fault?: string;
}

/** Finds and fetches targets, each once however many worktrees share it. */
export class Targets {
  readonly #fetched = new Map<string, Promise<Target>>();
  #turn: Promise<unknown> = Promise.resolve();

  /** The task's base, that base's upstream, and the default branch. Never the branch itself. */
  async of(ws: Workspace, { baseRef }: Worktree, branch: string | null): Promise<Target[]> {
    const refs = [
      baseRef,
      upstreamOfBase(ws, baseRef),
      (await defaultBranch(ws.git, ws.repository))?.ref,
    ];
    const targets: Target[] = [];
    for (const ref of new Set(refs)) {
      const place = ref && splitRef(ws, ref);
      if (!place || place.branch === branch) continue;
      if (!this.#fetched.has(ref)) {
        // Two fetches at once fail each other.
        const fetched = this.#turn.then(() => refresh(ws, ref, place));
        this.#fetched.set(ref, fetched);
        this.#turn = fetched;
      }
      targets.push(await this.#fetched.get(ref)!);
    }
    return targets;
  }
}

type Place = Pick<Target, "branch" | "remote">;

function splitRef({ repository }: Workspace, ref: string): Place | undefined {
  if (ref.startsWith("refs/heads/")) return { branch: shortRef(ref), remote: undefined };
  const remote = remoteNames(repository.config).find((at) => ref.startsWith(`refs/remotes/${at}/`));
  return remote ? { branch: shortRef(ref).slice(remote.length + 1), remote } : undefined;
}

async function refresh(ws: Workspace, ref: string, place: Place): Promise<Target> {
  const { remote, branch } = place;
  const name = shortRef(ref);
  let fault: string | undefined;
  try {
    if (remote) {
      const fetch = () => fetchRemote(ws.git, remote, [`+refs/heads/${branch}:${ref}`]);
      await step(ws.context, `Fetching ${name}`, fetch);
    }
  } catch (error) {
    ws.context.signal.throwIfAborted();
    fault = toWtError(error).message;
  }
  return { ...place, name, oid: await resolveCommit(ws.git, ref), fault };
}
