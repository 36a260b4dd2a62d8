davit_add_suite(reload LIBRARIES change_rig
    SOURCES classes.c documents.c endurance.c engine.c images.c migration.c survivors.c
            transaction.c versions.c walk.c)
