davit_add_suite(actors SOURCES context.c crowds.c determinism.c ending.c footprint.c roots.c
    starting.c tick_names.c tick_order.c ticks.c trace.c)
