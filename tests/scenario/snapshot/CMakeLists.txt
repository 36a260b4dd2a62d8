davit_add_suite(snapshot SOURCES hash.c visitor.c)
