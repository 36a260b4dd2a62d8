davit_add_suite(reload LIBRARIES change_harness
    SOURCES classes.c documents.c endurance.c engine.c images.c migration.c renames.c
            survivors.c transaction.c versions.c walk.c)
