import { basename } from "node:path";
import { describeError } from "../errors.ts";
import { divergenceFrom } from "../git/divergence.ts";
import { defaultBranch, readRefs, shortOid, shortRef } from "../git/refs.ts";
import { readStatus } from "../git/status.ts";
import { type Conversation, conversationsIn } from "../store/conversations.ts";
import { listLocated, locate, type Located, locatedRetired } from "../store/locate.ts";
import { gitIn, privatePath } from "../store/ownership.ts";
import type { DeliveryState, Lifecycle, SetupState } from "../store/worktrees.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import { shellQuote } from "../system/text.ts";
import type { Workspace } from "../workspace.ts";
import { type State, stateOf } from "../worktrees/state.ts";
import type { Notice, Row } from "./area.ts";
import { AREAS } from "./areas.ts";
import type { AgentsFacts } from "./areas/agents.ts";
import type { DeliveryFacts } from "./areas/delivery.ts";
import type { HistoryFacts } from "./areas/history.ts";
import type { RetirementFacts } from "./areas/retirement.ts";

interface CheckoutFacts {
  name: string;
  branch: string | null;
  path: string;
  state: State;
  kind: Located["kind"];
  /** The checkout that the command was run in. */
  current: boolean;
  head: string | null;
  /** These four are `null` where there is no checkout to look at, or git failed. */
  dirty: boolean | null;
  changes: number | null;
  ahead: number | null;
  behind: number | null;
  /** What `ahead` and `behind` count against, and its commit now. */
  base: string | null;
  baseTip: string | null;
  repository: string;
  /** The rest are `null` or empty for a checkout that wt does not own. */
  id: string | null;
  task: string | null;
  title: string | null;
  project: string | null;
  createdAt: string | null;
  lifecycle: Lifecycle | "spare" | null;
  setup: SetupState | null;
  delivery: DeliveryState | null;
  foreign: boolean;
  pinned: boolean;
  ports: Record<string, number>;
  notices: Notice[];
}

export type ListedCheckout =
  & CheckoutFacts
  & Partial<RetirementFacts & HistoryFacts & DeliveryFacts & AgentsFacts>;

export interface ListOptions {
  /** Include retired worktrees and spares. */
  all?: boolean;
  /** Work out which tasks would conflict with their base or with each other. */
  conflicts?: boolean;
  /** Set for `wt status`, which can afford more than a list. */
  detailed?: boolean;
  /** Gets the entries as soon as their names are known, before git has looked into them. */
  onNames?: (entries: ListedCheckout[]) => void;
}

/** The repository's checkouts: the primary, wt's worktrees, then external ones. */
export async function listWorktrees(
  ws: Workspace,
  options: ListOptions = {},
): Promise<ListedCheckout[]> {
  const located = [...await listLocated(ws), ...options.all ? locatedRetired(ws) : []];
  const listed = await describeCheckouts(ws, located, options);
  return options.all ? [...listed, ...await listedSpares(ws)] : listed;
}

async function listedSpares(ws: Workspace): Promise<ListedCheckout[]> {
  const { listSpares } = await import("../worktrees/spares.ts");
  return listSpares(ws).map(({ path, project, commit, readyAt }) => ({
    ...outlineCheckout(ws, { kind: "worktree", name: basename(path), path, branch: null }),
    state: "spare",
    lifecycle: "spare",
    head: commit,
    project,
    createdAt: new Date(readyAt).toISOString(),
    notices: [],
  }));
}

export type CheckoutStatus = ListedCheckout & { conversations: Conversation[] };

/** Everything about one checkout: the current one, without a query. */
export async function worktreeStatus(ws: Workspace, query?: string): Promise<CheckoutStatus> {
  const located = await locate(ws, query);
  const [listed] = await describeCheckouts(ws, [located], { detailed: true, conflicts: true });
  return { ...listed!, conversations: conversationsIn(ws, located.worktree ?? located) };
}

async function describeCheckouts(
  ws: Workspace,
  checkouts: Located[],
  options: ListOptions,
): Promise<ListedCheckout[]> {
  const rows = checkouts.map((located) => ({ located, listed: outlineCheckout(ws, located) }));
  options.onNames?.(rows.map(({ listed }) => listed));
  const present = rows.filter(({ located: { checkout } }) => checkout && !checkout.prunable);
  await Promise.all([
    mapConcurrently(present, (row) => noteFailure(ws, row, () => countChanges(ws, row))),
    compareWithBases(ws, present),
  ]);
  await Promise.all(AREAS.map((area) => area.annotate?.(ws, rows, options)));
  return rows.map(({ listed }) => listed);
}

/** What is known of a checkout without looking into it. */
function outlineCheckout(ws: Workspace, located: Located): ListedCheckout {
  const { kind, name, path, branch, checkout, worktree } = located;
  const state = stateOf(ws, located);
  return {
    name,
    branch,
    path,
    state,
    kind,
    current: checkout !== undefined && path === ws.repository.current,
    head: checkout?.head ?? null,
    dirty: null,
    changes: null,
    ahead: null,
    behind: null,
    base: worktree ? shortRef(worktree.baseRef ?? shortOid(worktree.baseOid)) : null,
    baseTip: null,
    repository: ws.repository.primary ?? ws.repository.commonDir,
    id: worktree?.id ?? null,
    task: worktree?.task ?? null,
    title: worktree?.title ?? null,
    project: worktree?.project ?? null,
    createdAt: worktree ? new Date(worktree.createdAt).toISOString() : null,
    lifecycle: worktree?.lifecycle ?? null,
    setup: worktree?.setup ?? null,
    delivery: worktree?.delivery ?? null,
    foreign: worktree?.foreign ?? false,
    pinned: worktree?.pinned ?? false,
    ports: worktree?.ports ?? {},
    notices: stateNotices(ws, located, state),
  };
}

function stateNotices(ws: Workspace, { name, worktree }: Located, state: State): Notice[] {
  const hint = `Run \`wt setup ${shellQuote(name)}\`.`;
  if (state === "missing") {
    return [{ code: "missing_folder", message: "Its checkout is gone.", hint: "Run `wt doctor`." }];
  }
  if (state === "broken") {
    const log = privatePath(ws, worktree!, "wt-setup.log");
    return [{
      code: "setup_failed",
      message: `Install or setup did not finish. Log: ${log}`,
      hint,
    }];
  }
  if (state !== "needs-setup") return [];
  return worktree!.foreign
    ? [{ code: "foreign", label: "foreign", message: "Someone else's code; not set up.", hint }]
    : [{ code: "setup_pending", message: "Install and setup have not run.", hint }];
}

async function countChanges(ws: Workspace, { listed }: Row): Promise<void> {
  listed.changes = (await readStatus(gitIn(ws, listed))).length;
  listed.dirty = listed.changes > 0;
}

async function compareWithBases(ws: Workspace, rows: Row[]): Promise<void> {
  const mainLine = rows.some(({ located }) => !located.worktree)
    ? (await defaultBranch(ws.git, ws.repository))?.ref
    : undefined;
  const baseRefOf = ({ located }: Row) => located.worktree ? located.worktree.baseRef : mainLine;
  const wanted = [...new Set(rows.flatMap((row) => baseRefOf(row) ?? []))];
  const refs = wanted.length > 0 ? await readRefs(ws.git, wanted) : undefined;
  const refOf = (row: Row) => refs?.get(baseRefOf(row) ?? "");
  const tipOf = (row: Row) => refOf(row)?.oid ?? row.located.worktree?.baseOid;
  const byTip = Map.groupBy(rows.filter((row) => row.listed.head && tipOf(row)), tipOf);
  await mapConcurrently([...byTip], ([tip, rows]) => {
    const divergenceOf = divergenceFrom(ws.git, tip!, rows.map(({ listed }) => listed.head!));
    return mapConcurrently(rows, (row) =>
      noteFailure(ws, row, async () => {
        const base = shortRef(refOf(row)?.name ?? shortOid(tip!));
        Object.assign(row.listed, { base, baseTip: tip }, await divergenceOf(row.listed.head!));
      }));
  });
}

/** One damaged checkout must not hide the others. */
async function noteFailure(ws: Workspace, row: Row, look: () => Promise<void>): Promise<void> {
  try {
    await look();
  } catch (error) {
    ws.context.signal.throwIfAborted();
    row.listed.notices.push({
      code: "unreadable",
      label: "unreadable",
      message: describeError(error),
      hint: "Run `wt verify`.",
    });
  }
}
