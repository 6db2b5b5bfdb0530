# Finds the repository's common directory without starting a process, and runs wt's script there.
# No path is written down, so the repository may move. Whatever happens, git sees success.
# These lines are also joined with semicolons, to make the command of a config hook.
# wt knows its hook files by this exact text, so new behaviour belongs in record.sh.
trap 'exit 0' EXIT
exec 3>&2 2>/dev/null
event=@EVENT@
private=${GIT_DIR:-.git}
[ -f "$private" ] && read -r _ private <"$private"
common=$private
[ -f "$private/commondir" ] && common=$private/../..
. "$common/wt-state/hooks/record.sh"
