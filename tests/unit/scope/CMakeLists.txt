davit_add_suite(ledger SOURCES ledger.c)
