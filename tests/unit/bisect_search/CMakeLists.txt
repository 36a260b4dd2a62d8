davit_add_suite(bisect_search SOURCES search.c signs.c CLI)
