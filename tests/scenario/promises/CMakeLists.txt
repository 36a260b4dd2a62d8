davit_add_suite(promises SOURCES failed_changes.c guard.c pauses.c waiting.c change.c)
