# Runs the real program, then goes where it asked: into a worktree, or out of one that is gone.
function __NAME__ {
  local __wt_file __wt_code=0 __wt_folder=
  __wt_file=$(command mktemp "${TMPDIR:-/tmp}/wt-cd.XXXXXX") || __wt_file=
  WT_CD_FILE=$__wt_file command __NAME__ "$@" || __wt_code=$?
  if [ -n "$__wt_file" ]; then
    IFS= read -r -d '' __wt_folder <"$__wt_file" || :
    command rm -f -- "$__wt_file"
  fi
  if [ -d "$__wt_folder" ]; then builtin cd -- "$__wt_folder" || :; fi
  return "$__wt_code"
}
