#!/bin/sh
# usage: rings.sh ROOT
# Prints each ring of files in host/ that include each other, and fails if there is one. x.c and x.h
# count as one file. A ring passes if one paragraph or table row of docs/architecture.md names all
# of its files, as `feature/module` or `feature/module.c`.
cd "$1" || exit 2
grep -rE --include='*.[ch]' '^ *# *include *["<]' host |
awk -F: -v page=docs/architecture.md '
function stem(path) { sub(/^host\//, "", path); sub(/\.[ch]$/, "", path); return path }

# Notes all that `start` includes, directly or not.
function visit(start, file,    headers, i) {
    for (i = split(includes[file], headers, " "); i > 0; i--) {
        if ((start, headers[i]) in leads_to) continue
        leads_to[start, headers[i]] = 1
        if (headers[i] in includes) visit(start, headers[i])
    }
}

function is_explained(ring,    files, i, p) {
    for (p in passages) {
        for (i = split(ring, files, " "); i > 0; i--)
            if (passages[p] !~ "`(host/)?" files[i] "(\\.[ch])?`") break
        if (i == 0) return 1
    }
    return 0
}

BEGIN {
    while ((getline line < page) > 0) {
        is_row = line ~ /^ *\|/
        if (is_row || was_row || line ~ /^ *$/) count++
        passages[count] = passages[count] " " line
        was_row = is_row
    }
}
{
    match($2, /["<][^">]*/)
    header = stem(substr($2, RSTART + 1, RLENGTH - 1))
    if (header != stem($1)) includes[stem($1)] = includes[stem($1)] " " header
}
END {
    for (file in includes) visit(file, file)
    for (file in includes) {
        ring = ""
        for (other in includes)
            if ((file, other) in leads_to && (other, file) in leads_to) ring = ring " " other
        if (ring == "" || ring in seen || is_explained(ring)) continue
        print "these include each other, and " page " does not say why:" ring
        failed = seen[ring] = 1
    }
    exit failed || NR == 0
}'
