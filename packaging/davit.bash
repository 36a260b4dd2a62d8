# Bash completion for davit. Commands and options come from its --help, so they cannot go stale.
_davit() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
    if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
        choices=$("$1" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[@]:1:COMP_CWORD > 1}" --help 2>/dev/null |
            sed -n 's/^  \(--[a-z-]\+\) .*/\1/p')
    elif [[ $before == --role ]]; then
        choices="standalone server client"
    elif [[ $before == --lang ]]; then
        choices="c c++ lua"
    else
        COMPREPLY=() # the shell completes a path
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _davit davit
