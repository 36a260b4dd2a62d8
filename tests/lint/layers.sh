#!/bin/sh
# usage: layers.sh ROOT
# Prints each include that goes against the layers, and fails if there is one.
cd "$1" || exit 2
grep -rnE --include='*.[ch]' --include='*.[ch]pp' '^ *# *include *["<]' host plugins sdk/include |
awk -F: '
BEGIN {
    order("base os scope schema world extension json snapshot replication manifest feature " \
          "experience save inspect api lua net tools", layer)
    order("tools tools/console tools/inspector tools/embedded tools/track tools/soak tools/cli", part)
    # Actors and components need each other. The files directly in world/ have no place in the
    # order: world.h lies under all of its folders, and runtime.c over them.
    order("world/storage world/actor=world/component world/tick", part)
}
function order(text, rank,    steps, equals, i, j) {
    for (i = split(text, steps, " "); i > 0; i--)
        for (j = split(steps[i], equals, "="); j > 0; j--) rank[equals[j]] = i
}
function folder(path) { sub(/^host\//, "", path); sub(/\/[^\/]*$/, "", path); return path }
function refuse(why) { print $1 ":" $2 ": includes " header ", but " why; failed = 1 }
function is_inspection(path) { return path ~ /^(host\/)?(inspect\/(inspect|probe)|base\/witness)\.h$/ }
{
    match($3, /["<][^">]*/)
    header = substr($3, RSTART + 1, RLENGTH - 1)
    is_quoted = substr($3, RSTART, 1) == "\""
    split($1, from, "/")
    internal = split(header, to, "/") > 1 && (to[1] in layer)
    here = folder($1)
    there = folder(header)

    if (header ~ /(^|\/)\.\.?\/|\/\//) refuse("a path may not climb or wander")
    else if (from[1] != "host") {
        if (internal || header ~ /^davit\/(host|cli)\.h$/) refuse("it may use the SDK alone")
    } else if (from[2] == "include" || is_inspection($1)) {
        if (internal && !(is_inspection($1) && is_inspection(header))) refuse("it may show no internals")
    } else if (header ~ /^(lua|lualib|lauxlib)\.h$/) {
        if (here != "lua") refuse("only lua may know Lua")
    } else if (header ~ /^enet\//) {
        if (here != "net") refuse("only net may know ENet")
    } else if (!(here in layer) && !(here in part)) refuse(here " is no known layer")
    else if (is_quoted && !internal) refuse("a path starts with its layer")
    else if (internal && to[1] == from[2]) {
        if ((here in part) && (there in part) && part[there] > part[here])
            refuse(here " comes before " there)
    } else if (from[2] == "lua") {
        if (internal && header !~ /^base\/(text|hash)\.h$/) refuse("lua may use only the public API")
    } else if (from[2] == "net") {
        if (internal) refuse("net may use only the public API")
    } else if (from[2] == "tools") {
        if (internal && !is_inspection(header)) refuse("tools may use only the public API")
    } else if (header ~ /^davit\/(cli|lua|net)\.h$/ || (internal && layer[to[1]] > layer[from[2]]))
        refuse(from[2] " may use only the layers before it")
}
END { exit failed || NR == 0 }'
