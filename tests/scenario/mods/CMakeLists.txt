davit_add_suite(mods LIBRARIES change_harness
    SOURCES conflicts.c joints.c provides.c with.c ../saves/saving.c)
