# shellcheck shell=bash
# Bash completion for vm. Commands, options and their choices are read from its own help, so they are never out of date.

_vm_words() {
  local vm=${COMP_WORDS[0]} command=${COMP_WORDS[1]} current=$1 previous=$2
  if ((COMP_CWORD == 1)); then
    "$vm" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'
  elif [[ $current == -* ]]; then
    "$vm" "$command" --help | grep -E '^  -' | grep -oE '(^|[ ,])--?[a-zA-Z][a-zA-Z-]*' | tr -d ' ,' | sed -E 's/SIZE$|name$//'
  elif [[ $previous == --* ]]; then
    "$vm" "$command" --help | sed -nE "s/^  $previous ([A-Za-z0-9-]+(\|[A-Za-z0-9-]+)+).*/\1/p" | tr '|' '\n' | grep '^[a-z]'
  elif [[ $command == kernel ]] && ((COMP_CWORD == 2)); then
    "$vm" kernel --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'
  fi
}

_vm() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  # Bash splits --gc=semi into three words.
  if [[ $current == = ]]; then
    current=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  mapfile -t COMPREPLY < <(compgen -W "$(_vm_words "$current" "$previous" 2>/dev/null)" -- "$current")
}

complete -o default -F _vm vm
