davit_add_suite(init_states SOURCES init_states.c)
