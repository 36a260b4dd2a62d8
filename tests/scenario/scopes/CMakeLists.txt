davit_add_suite(scopes SOURCES closing.c endurance.c holdings.c locks.c overrides.c services.c
    taking_back.c wide_overrides.c)
davit_add_fixture(scopes/alarm)
