import { toWtError } from "../../errors.ts";
import { abandonedIntents, damagedIntentFiles, resumeIntents } from "../../journal/intents.ts";
import { catchUpWithMarks } from "../../store/ownership.ts";
import { shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Problem } from "../area.ts";
import { AREAS, findResumer } from "../areas.ts";
import { historyArea } from "../areas/history.ts";

/** A problem as plain data. */
export interface Finding extends Pick<Problem, "code" | "subject" | "message"> {
  /** Whether `wt doctor` can mend it. */
  mendable: boolean;
  hint: string | null;
}

export interface Treatment {
  mended: Finding[];
  /** What needs a person. */
  remaining: Finding[];
}

/** Mending one thing can uncover the next, as a moved repository hides a missing folder. */
const MOST_ROUNDS = 6;

/** Checks a repository. Open it with `upkeep: false`, or unfinished operations are gone already. */
export async function verifyRepository(ws: Workspace): Promise<Finding[]> {
  return (await findProblems(ws)).map(toFinding);
}

/** Mends what can be mended without losing anything. */
export async function mendRepository(ws: Workspace): Promise<Treatment> {
  const mended: Finding[] = [];
  const failures = new Map<string, string>();
  const identify = ({ code, subject }: Problem) => `${code} ${subject}`;
  for (let round = 1;; round++) {
    const problems = await findProblems(ws);
    const open = problems.filter((problem) => problem.mend && !failures.has(identify(problem)));
    if (open.length === 0 || round > MOST_ROUNDS) {
      const remaining = problems.map((problem) => (
        {
          ...toFinding(problem),
          mendable: false,
          hint: failures.get(identify(problem)) ?? problem.hint ?? null,
        }
      ));
      return { mended, remaining };
    }
    // What an unfinished operation or a move left behind looks like damage until it is dealt with.
    const urgent = open.filter(({ code }) => code === "unfinished_operation" || code === "moved");
    for (const problem of urgent.length > 0 ? urgent : open) {
      try {
        await problem.mend!(ws);
        mended.push(toFinding(problem));
      } catch (thrown) {
        ws.context.signal.throwIfAborted();
        const { message, evidence, hint } = toWtError(thrown);
        failures.set(identify(problem), [`${message}.`, ...evidence, hint ?? ""].join(" ").trim());
      }
    }
  }
}

async function findProblems(ws: Workspace): Promise<Problem[]> {
  catchUpWithMarks(ws);
  // A renamed branch is followed, and is no problem.
  await historyArea.catchUp?.(ws);
  const problems = journalProblems(ws);
  for (const area of AREAS) problems.push(...await area.findProblems?.(ws) ?? []);
  return problems;
}

function journalProblems(ws: Workspace): Problem[] {
  const unfinished = abandonedIntents(ws).map(({ id, kind }): Problem => ({
    code: "unfinished_operation",
    subject: `${kind} ${id}`,
    message: "It was interrupted.",
    async mend(ws) {
      const stuck = (await resumeIntents(ws, findResumer)).find(({ intent }) => intent.id === id);
      if (stuck) throw stuck.error;
    },
  }));
  return unfinished.concat(
    damagedIntentFiles(ws).map((path) => ({
      code: "damaged_journal",
      subject: path,
      message: "The record of an interrupted operation cannot be read.",
      hint: `Check your checkouts with \`git status\`, then run \`rm ${shellQuote(path)}\`.`,
    })),
  );
}

function toFinding({ code, subject, message, hint, mend }: Problem): Finding {
  return {
    code,
    subject,
    message,
    mendable: !!mend,
    hint: mend ? "Run `wt doctor`." : hint ?? null,
  };
}
