#!/bin/sh
# The ring check finds a ring of any length, unless one passage of the page names all of it.
. "$(dirname "$0")/expect.sh"

includes() { put "host/$1" "#include \"$2\""; }

# ring_of_three LINE_OF_THE_PAGE...
ring_of_three() {
    includes json/a.c json/b.h
    includes json/b.h json/c.h
    includes json/c.c json/a.h
    includes json/outside.c json/a.h
    put docs/architecture.md "$@"
}

includes json/a.c json/a.h
includes json/a.h json/b.h
includes json/c.c json/b.h
passes

includes world/actor/a.c world/component/b.h
includes world/component/b.c world/actor/a.h
fails_with 'world/actor/a'

ring_of_three '`json/a`, `json/b.h` and' '`json/c.c` need each other.'
passes
ring_of_three '| `json/a`, `json/b`, `json/c` | why |'
passes

ring_of_three '`json/a` and `json/b`'
fails_with 'json/c'
ring_of_three '`json/a`, `json/b` and json/c'
fails_with 'json/c'
ring_of_three '`json/a`, `json/b` and `json/cc`'
fails_with 'json/c'
ring_of_three '`json/a` and `json/b`' '' '`json/c`'
fails_with 'json/c'
ring_of_three '| `json/a`, `json/b` |' '| `json/c` |'
fails_with 'json/c'

ring_of_three '`json/a`, `json/b` and `json/c`'
includes base/x.c base/y.h
includes base/y.c base/x.h
fails_with 'base/x'
