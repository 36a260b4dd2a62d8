#!/usr/bin/env bash
# usage: walkthrough.sh BIN PAGE. Does what docs/PAGE.md says, block by block. After a block's
# language, `file=` names the file to write or edit, and `fails=` what a failing command has to
# print. A plain text block has lines that the latest command printed, with ... for any text.
. "$(dirname "$0")/common.sh"
PATH=$1:$PATH
export TMPDIR=$work
exchanges=0

edit() {
    local text old new
    text=$(<"$1")
    old=$(sed -n 's/^[ -]//p' <<<"$2")
    new=$(sed -n 's/^[ +]//p' <<<"$2")
    [[ $text == *"$old"* ]] || fail "$1 does not have: $old"
    printf '%s\n' "${text/"$old"/"$new"}" >"$1"
}

commands_run() {
    local line
    while IFS= read -r line; do
        if [[ $line == "cd "* ]]; then $line; else run bash -c "$line" </dev/null; fi
    done <<<"$1"
}

# Reads what the running host prints, until a line ends with the answer.
answer_await() {
    local line seen=
    while IFS= read -r -t 60 -u "$from_host" line; do
        seen+=$line$'\n'
        [[ " $line" != *" $1" ]] || return 0
    done
    fail "the console never said '$1', but: $seen"
}

converse() {
    local line
    while IFS= read -r line; do
        case $line in
        '$ '*)
            rm -f "$work/to" "$work/from"
            mkfifo "$work/to" "$work/from"
            timeout 200 ${line#\$ } <"$work/to" >"$work/from" 2>&1 &
            host=$!
            exec {to_host}>"$work/to" {from_host}<"$work/from"
            ;;
        '> '*) echo "${line#> }" >&"$to_host" ;;
        *) answer_await "$line" && exchanges=$((exchanges + 1)) ;;
        esac
        [[ $line != '> quit' ]] || wait "$host" || fail "the host ended with $?"
    done <<<"$1"
}

printed() {
    local line
    while IFS= read -r line; do
        # shellcheck disable=SC2053
        [[ $output == *${line//.../*}* ]] || fail "no '$line' in: $output"
    done <<<"$1"
}

block_do() {
    case $1 in
    "sh setup") ;;
    sh) commands_run "$2" ;;
    "sh fails="*)
        ! output=$(bash -c "$2" 2>&1 </dev/null) || fail "it passed: $output"
        has "${1#*=}"
        ;;
    "diff file="*) edit "${1#*=}" "$2" ;;
    *" file="*) mkdir -p "$(dirname "${1#*=}")" && printf '%s\n' "$2" >"${1#*=}" ;;
    text) printed "$2" ;;
    console) converse "$2" ;;
    *) fail "a block of the kind '$1'" ;;
    esac
}

kind=
mapfile -t lines <"$source/docs/$2.md"
for line in "${lines[@]}"; do
    if [[ $line == '```' ]]; then
        block_do "$kind" "${block%$'\n'}"
        kind=
    elif [[ $line == '```'* ]]; then
        kind=${line#'```'} block=
    elif [[ -n $kind ]]; then
        block+=$line$'\n'
    fi
done
((exchanges > 0)) || fail "the page has no console answers"
