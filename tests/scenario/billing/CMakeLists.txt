davit_add_suite(billing CLI SOURCES billing.c)
target_link_options(test_billing PRIVATE "LINKER:--wrap=clock_seconds")
