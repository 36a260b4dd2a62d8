davit_add_suite(mods LIBRARIES change_harness PROGRAM DEPENDS fixture_soak_fixed_singleton
    SOURCES conflicts.c joints.c overlap.c provides.c tools.c with.c ../saves/saving.c)
