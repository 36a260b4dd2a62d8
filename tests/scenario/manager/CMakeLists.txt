davit_add_suite(manager SOURCES events.c handlers.c reentry.c requests.c)
