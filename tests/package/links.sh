#!/usr/bin/env bash
# Every relative link in the manual leads to a file, and to a heading there if it names one.
. "$(dirname "$0")/common.sh"
cd "$source"
broken=0

anchors() { sed -n 's/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

links=$(grep -oE '\]\([^): ]+\)' ./*.md docs/*.md sdk/examples/*.md)
while IFS=: read -r page link; do
    link=${link:2:-1}
    file=$(dirname "$page")/${link%%#*}
    [[ $link != '#'* ]] || file=$page
    if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$file"); }; then
        echo "$page: $link leads nowhere"
        broken=1
    fi
done <<<"$links"
exit "$broken"
