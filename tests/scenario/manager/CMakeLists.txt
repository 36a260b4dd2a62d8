davit_add_suite(manager SOURCES events.c handlers.c long_lists.c reentry.c requests.c)
