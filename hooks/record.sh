# Appends what git reports to wt's spool. Sourced by the hooks, which set event, private and common.
# Git runs this hundreds of times in a rebase, so it starts no process that it can do without.
#
# Spool lines, where the final dot shows that a line is whole:
#   @<seconds> .  or  @t<stamp> .              the time of the lines that follow
#   <old> <new> <ref> .                        a ref changed; equal oids: it is about to be deleted
#   checkout <old> <new> <ref> <checkout> .    the ref is HEAD when detached

if [ "$event" = reference-transaction ]; then
  case $1 in prepared | committed) read -r old new ref ;; *) exit ;; esac
  case $1:$new in prepared:*[!0]*) exit ;; esac
fi

spool=$common/wt-state/spool
branches='s,^[0-9a-f]* [0-9a-f]* refs/heads/.*,& .,p'
remotes='s,^[0-9a-f]* [0-9a-f]* refs/remotes/.*,& .,p'
lines=

is_zero() {
  case $1 in *[!0]*) return 1 ;; esac
}

add_ref() {
  case $ref in refs/heads/* | refs/remotes/*)
    lines="$lines$old $new $ref .
"
    ;;
  esac
}

append() {
  [ "$lines" ] && read -r file <"$spool/current" || exit
  # Starting `date` would cost a sixth of a commit. A new empty file holds the time as well.
  stamp=$(($$ % 16384))
  set -C
  if true >"$spool/$file.times/$stamp"; then time=t$stamp; else time=$(date +%s.%N); fi
  # The kernel bounds the spool, at 4 MiB.
  trap '' XFSZ
  ulimit -f 8192
  printf '\n@%s .\n%s\n' "$time" "$lines" >>"$spool/$file"
}

report_deletion() {
  if ! is_zero "$old"; then
    # gc "deletes" each ref that it has packed. Only a real deletion holds this lock.
    [ -e "$common/packed-refs.lock" ] || [ -d "$common/reftable" ] || exit
    add_ref
    return
  fi
  # `git branch -d` does not say where the branch was, and afterwards nobody can.
  case $ref in refs/heads/*) ;; *) exit ;; esac
  set -- "$ref"
  while [ $# -lt 200 ] && read -r old new ref; do is_zero "$new" && set -- "$@" "$ref"; done
  lines=$(git for-each-ref --format='%(objectname) %(objectname) %(refname) .' "$@")
}

report_changes() {
  if is_zero "$new"; then
    # With an old oid, it is gc's or was reported when prepared.
    is_zero "$old" && add_ref
  elif is_zero "$old" && [ -e "$common/packed-refs.lock" ]; then
    exit # gc "creates" each ref that it packs.
  else
    add_ref
  fi
  # The shell reads a byte at a time, so sed takes over a long transaction.
  for _ in 1 2 3 4; do
    read -r old new ref || return
    add_ref
  done
  lines=$lines$(LC_ALL=C sed -n -e "$branches" -e "$remotes")
}

# Deno starts only for a plain `git worktree add`, and only if a settings file may ask for it.
provision() {
  [ -e "$private/wt-owner.json" ] && return
  settings=${XDG_CONFIG_HOME:-$HOME/.config}/wt/config.toml
  if [ -z "$GIT_PREFIX" ] && [ -f "$common/index" ] && [ -d "$common/../.git" ]; then
    grep -qs '^[^#]*provision.*true' "$common/../worktree.toml" "$settings" || return
  fi
  "$common/wt-state/hooks/wt" hooks provision -- "$GIT_PREFIX" </dev/null >&3 2>&3
}

report_checkout() {
  # Not a checkout of files, one of wt's hidden folders, or a step of a rebase.
  [ "$3" = 1 ] || exit
  case ${PWD##*/} in .wt-*) exit ;; esac
  [ -d "$private/rebase-merge" ] || [ -d "$private/rebase-apply" ] && exit
  read -r _ ref <"$private/HEAD"
  [ "$ref" = refs/heads/.invalid ] && ref=$(git symbolic-ref --quiet HEAD)
  checkout=
  if [ "$private" != "$common" ]; then
    checkout=${private##*/}
    is_zero "$1" && provision
  fi
  lines="checkout $1 $2 ${ref:-HEAD} $checkout ."
}

case $event:$1 in
  reference-transaction:prepared) report_deletion ;;
  reference-transaction:committed) report_changes ;;
  post-checkout:*) report_checkout "$@" ;;
esac
append
exit
