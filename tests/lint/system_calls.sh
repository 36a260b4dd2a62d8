#!/bin/sh
# usage: system_calls.sh ROOT
# Only host/os, host/net and host/tools may call the system. This compiles the rest of the library, prints
# each symbol that it takes from outside and that is not known to be pure, and fails if there is one.
# Headers and assembly are checked too, for what the preprocessor leaves out or nm cannot see.
set -eu
cd "$1"

pure_headers='davit/.* cjson/cJSON lua lualib lauxlib ctype errno float iconv inttypes limits locale math stdalign
    stdarg stdbool stddef stdint stdio stdlib string'
pure_symbols='mem(chr|cmp|p?cpy|mem|move|rchr|set) str(n?cmp|n?len|r?chr|c?spn|pbrk|str)
    (ceil|fabs|floor|fma|fmax|fmin|fmod|frexp|l?l?round|scalbln|sqrt|trunc)f?
    __fixdfti __floattidf v?snprintf qsort bsearch realloc free
    (new|free|use)locale strto[df](_l)? (__isoc23_)?strtou?ll? iconv(_open|_close)? cJSON_.*
    luaL?_.* luaopen_(base|coroutine|math|string|table|utf8)
    __errno_location __popcount[sd]i2 _GLOBAL_OFFSET_TABLE_'
any_of() { echo "$1" | xargs | tr ' ' '|'; }

list() { find host \( -path host/os -o -path host/net -o -path host/tools \) -prune -o -type f -name "$1" -print; }

objects=$(mktemp -d)
trap 'rm -rf "$objects"' EXIT
find host -type d | (cd "$objects" && xargs mkdir -p)
# os/ is compiled for what it defines. Without optimisation, every call stays as it was written.
find host \( -path host/net -o -path host/tools \) -prune -o -name '*.c' -print |
    xargs -P "$(nproc)" -I{} "${CC:-cc}" -c {} -o "$objects/{}" -std=c11 -O0 -fno-stack-protector \
        -D_GNU_SOURCE -Ihost -Ihost/include -Isdk/include $(pkg-config --cflags libcjson lua5.4)

{
    list '*' | xargs grep -HnE '^ *# *include *<' |
        grep -vE "include *<($(any_of "$pure_headers"))\.h>" | sed 's/$/ is a header of the system/'
    list '*' | xargs grep -HnowE 'asm|__asm|__asm__' | sed 's/$/ could hide a call to the system/'
    (cd "$objects" && find host -type f -exec nm -APg {} +) |
        awk -v pure="^($(any_of "$pure_symbols"))$" '
            $3 !~ /^[Uvw]$/ { is_ours[$2] = 1; next }
            $1 !~ /^host\/os\// && $2 !~ pure { file[NR] = $1; symbol[NR] = $2 }
            END {
                for (i in file) if (!(symbol[i] in is_ours))
                    print file[i] " uses " symbol[i] ", which is not known to be pure"
            }'
} | sort | awk '{ print } END { exit NR > 0 }'
