davit_add_suite(experiences LIBRARIES change_harness
    SOURCES composition.c exhaustion.c listeners.c loading.c overlap.c reading_ahead.c
            rollback.c sequences.c switching.c)
