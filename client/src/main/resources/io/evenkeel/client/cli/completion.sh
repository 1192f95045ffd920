# shellcheck shell=bash
# Bash completion for evenkeel, as `evenkeel completion` prints it.

_evenkeel() {
  local word=$2 previous=$3 command='' valued i
  valued=" $(_evenkeel_words valued) = "
  COMPREPLY=()
  [[ $valued != *" $previous "* ]] || return 0
  # Options may stand before the command.
  for ((i = 1; i < COMP_CWORD; i++)); do
    if [[ ${COMP_WORDS[i]} != [-=]* && $valued != *" ${COMP_WORDS[i - 1]} "* ]]; then
      command=${COMP_WORDS[i]}
      break
    fi
  done
  local wanted=operands
  [[ $word != -* ]] || wanted=options
  read -r -d '' -a COMPREPLY < <(compgen -W "$(_evenkeel_words "$wanted:$command")" -- "$word") || true
}

# Where there is nothing to offer, Bash offers files.
complete -o default -F _evenkeel evenkeel

