davit_add_fixture(change/pump_get FROM layouts/pump DEFINITIONS TICK=0 WITH=0 LATE=0)
davit_add_fixture(change/pump_tick FROM layouts/pump DEFINITIONS TICK=1 WITH=0 LATE=0)
davit_add_fixture(change/pump_tick_late FROM layouts/pump DEFINITIONS TICK=1 WITH=0 LATE=1)
davit_add_fixture(change/pump_with FROM layouts/pump DEFINITIONS TICK=0 WITH=1 LATE=0)
davit_add_fixture(change/pump_with_late FROM layouts/pump DEFINITIONS TICK=0 WITH=1 LATE=1)

davit_add_suite(layouts SOURCES expect.c header.c PROGRAM LIBRARIES change_harness
    DEFINITIONS CXX="${CMAKE_CXX_COMPILER}")
