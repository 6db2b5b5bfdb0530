import type { Git } from "./git.ts";

const asCommit = (revision: string): string => `${revision}^{commit}`;

/** The oid that each revision names, if any, from one git process. */
async function resolveObjects(git: Git, revisions: string[]): Promise<(string | undefined)[]> {
  const input = revisions.map((revision) => `${revision}\n`).join("");
  const answers = await git.lines(["cat-file", "--batch-check=%(objectname)"], { input });
  return answers.map((answer) => /^[0-9a-f]+$/.exec(answer)?.[0]);
}

/** The commit that each revision names, if any. */
export function resolveCommits(git: Git, revisions: string[]): Promise<(string | undefined)[]> {
  return resolveObjects(git, revisions.map(asCommit));
}

/** The commits that these revisions name. One that names none is passed over. */
export function existingCommits(git: Git, revisions: string[]): Promise<string[]> {
  return existingObjects(git, revisions.map(asCommit));
}

export async function existingObjects(git: Git, revisions: string[]): Promise<string[]> {
  return (await resolveObjects(git, [...new Set(revisions)])).filter((oid) => oid !== undefined);
}
