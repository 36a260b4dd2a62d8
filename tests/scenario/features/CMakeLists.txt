davit_add_suite(features LIBRARIES change_harness
    SOURCES actions.c builtin_actions.c hazards.c leaving.c names.c observers.c pausers.c
            holding.c optional.c requires.c states.c unmapping.c worlds.c)
davit_add_suite(features_threads LIBRARIES change_harness SOURCES threads.c LABELS tsan)
