#!/bin/sh
# The name check finds each word in identifiers and file names, and nowhere else.
. "$(dirname "$0")/expect.sh"

takes() { put host/world/a.c "$@"; passes; }
refuses() { put host/world/a.c "$@"; fails_with "^host/world/a.c:$#: "; }

takes 'int report, kind, junit_file, properties, right;'
takes 'int flags = DAVIT_TIE | GLOB_MARK;'
takes '/* a unit' 'of the roster */ int a; // or mark'
takes 'char *a = "a \" unit", *b = "mark";'

for word in unit presence shelf roster intake lineup port realm era claim reach kin mark seat rig \
    draft picture portrait trait tie; do
    refuses "struct $word;"
done
refuses 'int unit_open(void);'
refuses 'int count_marks(void);'
refuses '#define OLD_ERA_LIMIT 1'
refuses '/* a' 'comment */ int seat; /* another */'
refuses 'char *a = "/*", *b = "\\";' 'int seat;'
refuses "char a = '\"', seat, b = '\"';"

put host/tools/a.c 'int port = address.sin_port;'
passes
put host/tools/a.c 'int event_port;'
fails_with 'event_port'

put host/world/old_roster.c ''
fails_with 'old_roster'
put host/realm/a.c ''
fails_with 'realm'
