/**
 * Puts a `git` on the sandbox's PATH that counts wt's calls. Returns a function that gives the
 * environment in which wt gets `signal` just before, or just after, its nth call. The output of a
 * command in `LOOK` is noted at every call, in a file of that number under `CALLS`.
 */
export async function signalAtGitCall(box) {
  const git = await box.sh("command -v git");
  box.program(
    "git",
    `[ "$SIGNAL_AT" ] || exec '${git}' "$@"
at=$SIGNAL_AT; unset SIGNAL_AT
set -C; n=1
until true 2>/dev/null >"$CALLS/$n"; do [ -d "$CALLS" ] || exit 1; n=$((n + 1)); done
[ -z "$LOOK" ] || (cd '${box.path}'; eval "$LOOK") >>"$CALLS/$n"
[ "$at" = "before $n" ] && { kill -s "$SIGNAL" $PPID; exit 130; }
[ "$at" = "after $n" ] || exec '${git}' "$@"
'${git}' "$@"; code=$?; kill -s "$SIGNAL" $PPID; exit $code`,
  );
  return (moment, call, signal = "KILL") => ({
    SIGNAL_AT: `${moment} ${call}`,
    SIGNAL: signal,
    CALLS: Deno.makeTempDirSync({ dir: box.path, prefix: "calls-" }),
  });
}
