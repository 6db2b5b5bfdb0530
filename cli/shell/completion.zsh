function __wt_complete___NAME__ {
  local line
  local -a proposals typed=("${(@Q)words[2,CURRENT-1]}")
  if compset -P 1 '--[a-z-]##='; then typed+=("${IPREFIX%=}"); fi
  while IFS= read -r line; do
    proposals+=("${line/$'\t'/:}")
  done < <(command __NAME__ complete -- "${typed[@]}" "${(Q)PREFIX}" 2>/dev/null)
  if (( ${#proposals} )); then _describe __NAME__ proposals; else _files; fi
}
if (( ! ${+functions[compdef]} )); then autoload -Uz compinit && compinit -i; fi
compdef __wt_complete___NAME__ __NAME__
