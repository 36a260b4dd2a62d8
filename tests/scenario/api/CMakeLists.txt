davit_add_suite(api SOURCES arguments.c definitions.c hosts.c memory.c versions.c)
