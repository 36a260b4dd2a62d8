davit_add_suite(kinds SOURCES kinds.c PROGRAM)
davit_add_suite(stored SOURCES shop.c lists.c collection.c typed.c wide.c PROGRAM
                LIBRARIES change_harness)
davit_add_suite(stored_notes SOURCES notes.c CLI)
