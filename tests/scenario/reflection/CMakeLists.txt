davit_add_suite(reflection SOURCES events.c hazards.c records.c topics.c)
