davit_add_suite(kinds SOURCES kinds.c PROGRAM)
