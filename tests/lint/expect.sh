# For NAME_test.sh, which runs the check NAME.sh on small trees.
set -eu
check=${0%_test.sh}.sh
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

# put FILE LINE...
put() {
    mkdir -p "$(dirname "$tree/$1")"
    printf '%s\n' "$@" | tail -n +2 >"$tree/$1"
}

# expect STATUS PATTERN, of the tree that was put together. It leaves an empty one.
expect() {
    mkdir -p "$tree/host" "$tree/plugins" "$tree/sdk/include"
    status=0
    output=$("$check" "$tree" 2>&1) || status=$?
    if [ "$status" != "$1" ] || ! echo "$output" | grep -q "$2"; then
        echo "wanted status $1 and '$2', but got $status and '$output', from:"
        grep -r '' "$tree"
        exit 1
    fi
    rm -r "${tree:?}"/*
}
passes() { expect 0 '^$'; }
fails_with() { expect 1 "$1"; }
