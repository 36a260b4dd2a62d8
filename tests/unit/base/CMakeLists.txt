davit_add_suite(base SOURCES containers.c texts.c varints.c)
