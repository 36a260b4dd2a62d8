#!/usr/bin/env bash
# usage: manual.sh BIN. The man page and the completion know every command and option.
. "$(dirname "$0")/common.sh"
PATH=$1:$PATH
. "$source/packaging/davit.bash"

complete_line() {
    COMP_WORDS=(davit "$@")
    COMP_CWORD=$#
    _davit davit
    output=${COMPREPLY[*]}
}

complete_line ""
[[ $output == "run check dump plan soak bisect header new" ]] || fail "the commands are: $output"
complete_line --ver
[[ $output == "--verbose --version" ]] || fail "--ver gives: $output"
complete_line soak --fa
[[ $output == --faults ]] || fail "soak --fa gives: $output"
complete_line run --lua-
[[ $output == "--lua-instructions --lua-bytes --lua-failures" ]] || fail "--lua- gives: $output"
complete_line new --lang l
[[ $output == lua ]] || fail "--lang l gives: $output"

for command in run check dump plan soak bisect header new; do
    complete_line "$command" --
    has --json
    output=$(sed -n "/^.SS $command/,/^\.S[SH]/p; /^.SH OPTIONS/,/^.SH E/p" "$source/packaging/davit.1")
    output=${output//\\/}
    for option in "${COMPREPLY[@]}"; do has " $option"; done
done
