davit_add_suite(child SOURCES reports.c CLI)
