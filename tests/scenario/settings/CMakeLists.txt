davit_add_suite(settings SOURCES changes.c program.c values.c weather.c PROGRAM STOCK)
davit_add_suite(settings_completion SOURCES completion.c CLI)
