davit_add_suite(experiences LIBRARIES change_rig
    SOURCES composition.c exhaustion.c listeners.c loading.c overlap.c rollback.c sequences.c
            switching.c)
