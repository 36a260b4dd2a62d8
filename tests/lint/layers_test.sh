#!/bin/sh
# The layer check refuses each kind of wrong include, and takes each kind of right one.
set -eu
check=$(dirname "$0")/layers.sh
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

# expect STATUS FILE HEADER
expect() {
    mkdir -p "$tree/host" "$tree/plugins" "$tree/sdk/include" "$(dirname "$tree/$2")"
    echo "#include $3" >"$tree/$2"
    status=0
    "$check" "$tree" || status=$?
    [ "$status" = "$1" ] || { echo "$2 with $3 gave $status" && exit 1; }
    rm "$tree/$2"
}

expect 0 host/world/a.c '"scope/ledger.h"'
expect 0 host/world/a.c '<sys/stat.h>'
expect 0 host/tools/soak/a.c '"inspect/inspect.h"'
expect 0 host/inspect/inspect.h '"inspect/probe.h"'
expect 0 plugins/hud/a.c '<davit/plugin.h>'
expect 1 host/scope/a.h '"world/world.h"'
expect 1 host/scope/a.h '"../world/world.h"'
expect 1 host/api/a.c '<davit/cli.h>'
expect 1 host/tools/a.c '"base/vec.h"'
expect 1 host/inspect/inspect.h '"world/world.h"'
expect 1 host/extra/a.c '<stdio.h>'
expect 1 plugins/hud/a.c '<davit/host.h>'
expect 1 sdk/include/davit/a.h '"base/base.h"'
