import { basename, dirname } from "node:path";
import { warn } from "../context.ts";
import { refusal } from "../errors.ts";
import {
  attachHead,
  listCheckouts,
  moveCheckout,
  runPostCheckoutHook,
  switchBranch,
} from "../git/checkouts.ts";
import { linkCheckout, linkedGitDir } from "../git/links.ts";
import { removeBranchSettings, setUpstream } from "../git/config.ts";
import { changeRefs, lastRefReason, resolveCommit } from "../git/refs.ts";
import {
  beginIntent,
  carryOut,
  type Intent,
  type Resumer,
  updateIntent,
} from "../journal/intents.ts";
import { withLock } from "../journal/locks.ts";
import { addConversation, conversationsIn } from "../store/conversations.ts";
import { recordOperation } from "../store/events.ts";
import { catchUpWithMarks, privatePath, readMark, saveWorktree } from "../store/ownership.ts";
import { getWorktree, type Worktree } from "../store/worktrees.ts";
import { exists, removeEmptyFolder } from "../system/files.ts";
import { encode } from "../system/text.ts";
import { uninterruptible, type Workspace } from "../workspace.ts";
import type { Placement } from "./naming.ts";
import { type SealedSpare, unsealSpare } from "./spares.ts";
import {
  catchUpStaged,
  newStagingPath,
  removeStaged,
  stageCheckout,
  stagedGitDir,
} from "./staging.ts";

/** What a new record starts with. A restore passes the retired record, to keep its id. */
export type WorktreeSeed =
  & Pick<Worktree, "id" | "project" | "baseRef" | "baseOid" | "task">
  & Partial<Worktree>;

export interface CreationRequest {
  /** The command that asked, for the history: "new", "restore" and so on. */
  operation: string;
  seed: WorktreeSeed;
  commit: string;
  /** The folder that the placement will be in. */
  baseDir: string;
  /** Chooses the folder and the branch. It runs under the repository lock. */
  place: (ws: Workspace) => Placement | Promise<Placement>;
  /** The agent of the first conversation. */
  agent?: string;
  /** Offers a spare to use in place of a new checkout. Called again if another process took it. */
  nextSpare?: () => Promise<SealedSpare | undefined>;
}

export interface Creation extends Pick<CreationRequest, "operation" | "commit" | "agent"> {
  staged: string;
  madeBaseDir: boolean;
  /** Set before the first step that anyone else can see. */
  claim?: { worktree: Worktree; placement: Placement };
}

/**
 * Makes a checkout and its record, whole or not at all. The caller holds the lock of `seed.id`.
 * The result still needs provisioning.
 */
export async function createCheckout(ws: Workspace, request: CreationRequest): Promise<Worktree> {
  const { commit } = request;
  const { intent, spare } = await beginCreation(ws, request);
  const { staged } = intent.data;
  const worktree = await carryOut(ws, intent, resumeCreation, async () => {
    if (!spare) await stageCheckout(ws, staged, commit);
    else if (spare.commit !== commit) await catchUpStaged(ws, staged, commit);
    return await withLock(ws, "repository", (ws) => claim(ws, intent, request));
  });
  if (!worktree.foreign) await runUserHook(ws, worktree, commit);
  return worktree;
}

/** Writes the intent to work on a spare, or else on a new staging path. */
export async function beginCreation(
  ws: Workspace,
  request: Omit<CreationRequest, "place" | "seed"> & { seed: { id: string } },
): Promise<{ intent: Intent<Creation>; spare?: SealedSpare }> {
  const { operation, commit, agent, baseDir, seed } = request;
  const data = { operation, commit, agent, madeBaseDir: !exists(baseDir) };
  const begin = (staged: string) =>
    beginIntent<Creation>(ws, "create", seed.id, { ...data, staged });
  while (true) {
    const spare = await request.nextSpare?.();
    if (!spare) return { intent: begin(newStagingPath(baseDir)) };
    const intent = await withLock(
      ws,
      "repository",
      () => unsealSpare(spare, () => begin(spare.path)),
    );
    if (intent) return { intent, spare };
  }
}

/** A checkout that reached its place is completed. Anything short of that is undone. */
export const resumeCreation: Resumer<Creation> = async (ws, intent) => {
  const { claim, staged, madeBaseDir } = intent.data;
  if (claim && !exists(staged)) {
    const { worktree } = claim;
    const gitDir = privatePath(ws, worktree);
    if (readMark(ws, gitDir) || linkedGitDir(worktree.path) === gitDir) {
      return await withLock(ws, "repository", async (ws) => {
        // Git moves the folder first, and then the pointer to it.
        if (linkedGitDir(worktree.path) === gitDir) linkCheckout(worktree.path, gitDir);
        await complete(ws, intent.data);
      });
    }
  }
  if (claim) {
    await withLock(ws, "repository", (ws) => removeCreatedBranch(ws, intent, claim.placement));
  }
  await removeStaged(ws, staged);
  if (madeBaseDir) await withLock(ws, "repository", () => removeEmptyFolder(dirname(staged)));
};

async function claim(
  ws: Workspace,
  intent: Intent<Creation>,
  { seed, place }: CreationRequest,
): Promise<Worktree> {
  const { staged, commit } = intent.data;
  const placement = await place(ws);
  const { name, path, branch, createBranch } = placement;
  if (exists(path)) {
    throw refusal("path_occupied", `${path} already exists`, {
      hint: "Move it out of the way, then run the command again.",
    });
  }
  const worktree: Worktree = {
    title: null,
    foreign: false,
    pinned: false,
    createdBranch: createBranch && !placement.upstream,
    createdAt: Date.now(),
    revision: 0,
    ...seed,
    repositoryId: ws.repositoryId,
    name,
    path,
    branch,
    gitDirName: basename(stagedGitDir(ws, staged)!),
    lifecycle: "active",
    setup: "pending",
    setupRan: false,
    delivery: "working",
    ports: {},
  };
  updateIntent(ws, intent, { claim: { worktree, placement } });

  if (branch && createBranch) {
    const creation = { ref: `refs/heads/${branch}`, from: null, to: commit };
    await changeRefs(ws.git, [creation], branchReason(intent));
    await attachHead(ws.git.at(staged), branch);
  } else if (branch) {
    await switchBranch(ws.git.at(staged), branch);
  }
  ws.context.signal.throwIfAborted();
  const committed = uninterruptible(ws);
  await moveCheckout(committed.git, staged, path);
  return await complete(committed, intent.data);
}

async function complete(ws: Workspace, data: Creation): Promise<Worktree> {
  const { worktree, placement: { branch, createBranch, upstream } } = data.claim!;
  if (branch && upstream) await setUpstream(ws.git, branch, upstream);
  else if (branch && createBranch && ws.repository.config.has(`branch.${branch}.merge`)) {
    // Left by an earlier branch of this name; it would send the new one's pushes astray.
    await removeBranchSettings(ws.git, branch);
  }
  if (readMark(ws, privatePath(ws, worktree))) {
    catchUpWithMarks(ws);
    return getWorktree(ws.store, worktree.id)!;
  }
  return ws.store.transaction(() => {
    const saved = saveWorktree(ws, worktree);
    if (conversationsIn(ws, saved).length === 0) {
      addConversation(ws, saved, { request: saved.task, title: saved.title, agent: data.agent });
    }
    recordOperation(ws, data.operation, saved, { newOid: data.commit });
    return saved;
  });
}

/** Proves later that this very creation made the branch. */
function branchReason({ id }: Intent): string {
  return `branch: Created by wt (${id})`;
}

async function removeCreatedBranch(
  ws: Workspace,
  intent: Intent<Creation>,
  { branch, createBranch }: Placement,
): Promise<void> {
  const ref = `refs/heads/${branch}`;
  if (!createBranch || await resolveCommit(ws.git, ref) !== intent.data.commit) return;
  if (await lastRefReason(ws.git, ref) !== branchReason(intent)) return;
  const others = (await listCheckouts(ws.git)).filter(({ path }) => path !== intent.data.staged);
  if (others.some((checkout) => checkout.branch === branch)) return;
  await changeRefs(ws.git, [{ ref, from: intent.data.commit, to: null }], "wt: undo creation");
}

async function runUserHook(ws: Workspace, worktree: Worktree, commit: string): Promise<void> {
  const { ok, output } = await runPostCheckoutHook(ws.git.at(worktree.path), commit);
  if (output) ws.context.report({ type: "output", bytes: encode(output) });
  if (!ok) warn(ws.context, "The repository's post-checkout hook failed; the worktree is kept");
}
