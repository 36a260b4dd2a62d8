davit_add_suite(actors SOURCES context.c crowds.c determinism.c ending.c starting.c ticks.c trace.c)
