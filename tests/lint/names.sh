#!/bin/sh
# usage: names.sh ROOT
# Prints each file and identifier of host/ that is named with a word that a newcomer would have to
# look up, and fails if there is one. Comments and strings are free.
cd "$1" || exit 2
find host -type f | sort | awk '
BEGIN {
    words = "unit|presence|shelf|shelves|roster|intake|lineup|port|realm|era|claim|reach|reaches|" \
            "kin|mark|seat|rig|draft|picture|portrait|trait|tie"
    is_not_ours["DAVIT_TIE"] = is_not_ours["GLOB_MARK"] = 1
    serves = "^host/(net/|tools/|include/davit/(net|tools).h)" # where a port is that of a socket
    literal = "\"([^\"\\\\]|\\\\.)*\"|\047([^\047\\\\]|\\\\.)*\047"
}

function check(where, text,    names, i) {
    for (i = split(text, names, /[^A-Za-z0-9_]+/); i > 0; i--) {
        if (names[i] in is_not_ours || tolower(names[i]) !~ "(^|_)(" words ")s?[0-9]*(_|$)") continue
        if (where ~ serves && names[i] ~ /^(sin_|inspector_|davit_net_)?port$/) continue
        print where ": find a plainer name than " names[i]
        failed = 1
    }
}

# The line without its comments and literals. `in_comment` carries over to the next.
function code_of(line,    code, token) {
    if (in_comment) line = "/*" line
    in_comment = 0
    while (match(line, literal "|/[*/]")) {
        code = code substr(line, 1, RSTART - 1) " "
        token = substr(line, RSTART, RLENGTH)
        line = substr(line, RSTART + RLENGTH)
        if (token == "//") return code
        if (token != "/*") continue
        if (!index(line, "*/")) { in_comment = 1; return code }
        line = substr(line, index(line, "*/") + 2)
    }
    return code line
}

{ check($0, $0) }
/\.[ch]$/ {
    for (number = 1; (getline line < $0) > 0; number++) check($0 ":" number, code_of(line))
    close($0)
}
END { exit failed || NR == 0 }'
