davit_add_suite(levels SOURCES levels.c)
