davit_add_fixture(ticks/swarm)
davit_add_suite(ticks SOURCES crowd.c masked.c matches.c program.c PROGRAM)
davit_add_suite(ticks_threads LABELS tsan
    SOURCES cpp.c crowd.c parallel.c refusals.c threads.c ../../../host/tools/task_pool.c)
