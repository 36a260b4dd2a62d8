davit_add_suite(scopes SOURCES closing.c endurance.c holdings.c locks.c overrides.c services.c)
