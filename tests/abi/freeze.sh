#!/bin/sh
# usage: tests/abi/freeze.sh vN
# Records today's public headers, and their layout, as an ABI that every later host must serve. It
# is run once, for the release that raises DAVIT_ABI. It needs clang.
set -eu
cd "$(dirname "$0")"
out=${1:?usage: freeze.sh vN}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

rm -rf "$out/include"
mkdir -p "$out/include"
cp -r ../../sdk/include/davit ../../host/include/davit ../../plugins/include/davit "$out/include"
(cd "$out/include" && printf '#include <%s>\n' davit/*.h davit/stock/*.h) >"$work/all.h"
clang -E -P -I"$out/include" "$work/all.h" >"$work/all.i"

# Clang prints `OFFSET | TYPE NAME` for each member, indented by its depth.
members() {
    clang -fsyntax-only -Xclang -fdump-record-layouts-complete "$work/all.i" | awk '
    { offset = $1; line = $0; sub(/^[^|]*\| /, "", line) }
    line ~ /^[a-z]/ { record = line ~ /^struct davit_[a-z0-9_]*$/ ? line : ""; kind = "FIXED" }
    record == "" { next }
    line ~ /^  [^ ]/ {
        name = $NF; type = substr(line, 3, length(line) - length(name) - 3)
        if (type ~ /unnamed|anonymous/) type = "__typeof__(((" record " *)0)->" name ")"
        if (offset == 0 && name == "size" && record !~ /state_desc/) kind = "GROWING"
        if (record ~ /_functions$/) kind = "GROWING"
        print "MEMBER(" record ", " name ", " offset ", " type ")"
    }
    line ~ /^\[sizeof=/ { gsub(/^\[sizeof=|,.*/, "", line); print kind "(" record ", " line ")" }'
}

constants() {
    {
        cat "$work/all.h"
        echo 'int main(void) {'
        grep -oE '\bDAVIT_[A-Z0-9_]+' "$work/all.i" | sort -u |
            sed 's/.*/printf("CONSTANT(&, %lld)\\n", (long long)&);/'
        echo '}'
    } | clang -xc -I"$out/include" -o "$work/constants" -
    "$work/constants"
}

functions() {
    clang -fsyntax-only -Xclang -ast-dump -fno-color-diagnostics "$work/all.i" |
        sed -n "s/^.-FunctionDecl.* \(davit_[a-z0-9_]*\) '\([^']*\)'.*/FUNCTION(\1, \2)/p"
}

{
    echo "/* Written by freeze.sh, for 64-bit systems. */"
    cat "$work/all.h"
    # Of the details, only this struct passes between a plugin and the host.
    { members && constants && functions; } | awk '/davit_detail_progress/ || !/_(detail|DETAIL)_/'
} >"$out/layout.inc"
