function __wt_complete___NAME__ {
  local word words=() index whole
  # Bash splits --flag=value into three words.
  for ((index = 1; index <= COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if [ "$word" != = ]; then words+=("$word"); elif ((index == COMP_CWORD)); then words+=(""); fi
  done
  COMPREPLY=()
  while IFS= read -r whole; do
    printf -v word %q "${whole%%$'\t'*}"
    COMPREPLY+=("${word//\\,/,}")
  done < <(command __NAME__ complete -- "${words[@]}" 2>/dev/null)
}
complete -o default -F __wt_complete___NAME__ __NAME__
