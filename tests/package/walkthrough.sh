#!/usr/bin/env bash
# usage: walkthrough.sh BIN PAGE. Does what docs/PAGE.md, or the README, says, block by block. After
# a block's language, `file=` names the file to write or edit, and `fails=` what a failing command
# has to print. A block of C or JSON may instead follow a line that ends with its `PATH`:. A plain
# text block has lines that the latest command printed. There, and in an answer of the console, ...
# is any text. Only `sh setup` is passed over: it builds davit, which CI does by itself.
. "$(dirname "$0")/common.sh"
PATH=$1:$PATH
export TMPDIR=$work
shopt -s extglob
exchanges=0
host=
port=

# As the trap of common.sh, but a failure also ends the host that is running.
leave() {
    [[ -z $host ]] || kill "$host" || true
    if (($1 == 0)); then rm -rf "$work"; else echo "see $work"; fi
}
trap 'leave $?' EXIT

edit() {
    local text old new
    text=$(<"$1")
    old=$(sed -n 's/^[ -]//p' <<<"$2")
    new=$(sed -n 's/^[ +]//p' <<<"$2")
    [[ $text == *"$old"* ]] || fail "$1 does not have: $old"
    printf '%s\n' "${text/"$old"/"$new"}" >"$1"
}

host_start() {
    [[ -z $host ]] || fail "the last host was never told to quit"
    rm -f "$work/to" "$work/from"
    mkfifo "$work/to" "$work/from"
    timeout 200 "$@" <"$work/to" >"$work/from" 2>&1 &
    host=$!
    exec {to_host}>"$work/to" {from_host}<"$work/from"
}

host_quit() {
    local pid=$host line
    echo quit >&"$to_host"
    while IFS= read -r -u "$from_host" line; do no_error "$line"; done
    host=
    wait "$pid" || fail "the host ended with $?"
}

pattern_of() { sed 's/[][()*?\\]/\\&/g; s/\.\.\./*/g' <<<"$1"; }

no_error() { [[ $1 != *error:* ]] || fail "the page does not show this: $1"; }

# Reads what the running host prints, until a line ends with the answer, and keeps that in $output.
answer_await() {
    local seen='' pattern
    pattern=$(pattern_of "$1")
    while IFS= read -r -t 60 -u "$from_host" output; do
        seen+=$output$'\n'
        # shellcheck disable=SC2053
        [[ " $output" != *" "$pattern ]] || return 0
        no_error "$output"
    done
    fail "the console never said '$1', but: $seen"
}

# A run that would last for ever gets one frame. A server takes a free port, and lasts for its block.
command_run() {
    case $1 in
    "cd "*) $1 ;;
    "davit run "*"--listen 7777")
        # shellcheck disable=SC2086
        host_start ${1/7777/0}
        answer_await "listening on 127.0.0.1:..."
        port=${output##*:}
        ;;
    "davit run "*)
        local line=${1/localhost:7777/localhost:$port}
        [[ $line == *--frames* ]] || line+=" --frames 1"
        run bash -c "$line" </dev/null
        [[ $line != *--inspect* ]] || has http://127.0.0.1:
        ;;
    *) run bash -c "$1" </dev/null ;;
    esac
}

commands_run() {
    local line
    while IFS= read -r line; do command_run "${line%%+( )#*}"; done <<<"$1"
    [[ -z $port ]] || host_quit
    port=
}

converse() {
    local line
    while IFS= read -r line; do
        # shellcheck disable=SC2086
        case $line in
        '$ '*) host_start ${line#\$ } ;;
        '> quit') host_quit ;;
        '> '*) echo "${line#> }" >&"$to_host" ;;
        *) answer_await "$line" && exchanges=$((exchanges + 1)) ;;
        esac
    done <<<"$1"
}

printed() {
    local line
    while IFS= read -r line; do
        # shellcheck disable=SC2053
        [[ $output == *$(pattern_of "$line")* ]] || fail "no '$line' in: $output"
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
caption=
page=$source/docs/$2.md
[[ $2 != README ]] || page=$source/README.md
mapfile -t lines <"$page"
for line in "${lines[@]}"; do
    if [[ $line == '```' ]]; then
        block_do "$kind" "${block%$'\n'}"
        kind='' caption=''
    elif [[ $line == '```'* ]]; then
        kind=${line#'```'} block=
        if [[ $kind == @(c|json) && $caption =~ \`([^\`]+)\`:$ ]]; then
            kind+=" file=${BASH_REMATCH[1]}"
        fi
    elif [[ -n $kind ]]; then
        block+=$line$'\n'
    elif [[ -n $line ]]; then
        caption=$line
    fi
done
[[ -z $host ]] || fail "the last host was never told to quit"
((exchanges > 0)) || fail "the page has no console answers"
