import { snapshotRefs } from "../../git/branch_states.ts";
import { remoteNames } from "../../git/config.ts";
import { isBorrowed } from "../../git/heads.ts";
import { readRefs, shortRef } from "../../git/refs.ts";
import { privatePath } from "../../store/ownership.ts";
import { shellQuote } from "../../system/text.ts";
import type { Workspace } from "../../workspace.ts";
import type { Row } from "../area.ts";

/** Says which branches are published, which have lost their upstream, and who has switched. */
export async function annotateBranches(ws: Workspace, rows: Row[]): Promise<void> {
  const present = rows.filter(({ located }) => located.checkout);
  const names = present.flatMap(({ listed }) => listed.branch ?? []);
  const twinsOf = (name: string) =>
    remoteNames(ws.repository.config).map((remote) => `refs/remotes/${remote}/${name}`);
  const patterns = names.flatMap((name) => [`refs/heads/${name}`, ...twinsOf(name)]);
  const { branches, oids } = await snapshotRefs(ws.git, patterns);
  const unread = [...branches.values()]
    .flatMap(({ upstream }) => upstream && !patterns.includes(upstream) ? upstream : []);
  const others = unread.length > 0 ? await readRefs(ws.git, unread) : undefined;

  for (const row of present) {
    const { listed } = row;
    const upstream = branches.get(listed.branch ?? "")?.upstream;
    const gone = !!upstream && !oids.has(upstream) && !others?.has(upstream);
    // A branch that only tracks its base, as `git switch -c x origin/main` makes it, is not out yet.
    const tracksOwn = upstream?.startsWith("refs/remotes/") && shortRef(upstream) !== listed.base;
    const twin = twinsOf(listed.branch ?? "").find((ref) => oids.has(ref));
    const copy = tracksOwn && !gone ? upstream : twin;
    listed.upstream = upstream ? shortRef(upstream) : null;
    listed.published = !!copy;
    listed.gone = gone;
    if (gone) {
      const message =
        `Its upstream, ${listed.upstream}, is gone. That does not mean it was merged.`;
      listed.notices.push({ code: "upstream_gone", label: "gone", message });
    } else if (copy && listed.kind !== "primary") {
      const message = `The branch is published as ${shortRef(copy)}.`;
      listed.notices.push({ code: "published", label: "published", message });
    }
    noteSwitch(ws, row);
  }
}

function noteSwitch(ws: Workspace, { listed, located: { worktree } }: Row): void {
  const own = worktree?.branch;
  listed.switched = !!own && own !== listed.branch &&
    !(listed.branch === null && isBorrowed(privatePath(ws, worktree)));
  if (!listed.switched) return;
  listed.notices.push({
    code: "switched",
    label: "switched",
    message: `It is on ${listed.branch ?? "a detached HEAD"}, not on its own branch, ${own}.`,
    hint: `To go back, run \`git switch ${shellQuote(own!)}\` in it.`,
  });
}
