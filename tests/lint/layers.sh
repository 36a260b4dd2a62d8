#!/bin/sh
# usage: layers.sh ROOT
# Prints each include that goes against the layers, and fails if there is one.
cd "$1" || exit 2
grep -rnE --include='*.[ch]' --include='*.[ch]pp' '^ *# *include *["<]' host plugins sdk/include |
awk -F: '
BEGIN {
    count = split("base os scope schema world extension json snapshot replication manifest feature experience inspect api tools", order, " ")
    for (i = 1; i <= count; i++) rank[order[i]] = i
}
function refuse(why) { print $1 ":" $2 ": includes " header ", but " why; failed = 1 }
function is_inspection(path) { return path ~ /^(host\/)?inspect\/(inspect|probe)\.h$/ }
{
    match($3, /["<][^">]*/)
    header = substr($3, RSTART + 1, RLENGTH - 1)
    split($1, from, "/")
    internal = split(header, to, "/") > 1 && (to[1] in rank)

    if (header ~ /(^|\/)\.\.\//) refuse("a path may not climb")
    else if (from[1] != "host") {
        if (internal || header ~ /^davit\/(host|cli)\.h$/) refuse("it may use the SDK alone")
    } else if (from[2] == "include" || is_inspection($1)) {
        if (internal && !(is_inspection($1) && is_inspection(header))) refuse("it may show no internals")
    } else if (!(from[2] in rank)) refuse(from[2] " is no known layer")
    else if (from[2] == "tools") {
        if (internal && to[1] != "tools" && !is_inspection(header)) refuse("tools may use only the public API")
    } else if (header == "davit/cli.h" || (internal && rank[to[1]] > rank[from[2]]))
        refuse(from[2] " may use only the layers before it")
}
END { exit failed || NR == 0 }'
