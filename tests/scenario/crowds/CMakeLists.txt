davit_add_suite(crowds SOURCES accessors.c batches.c class_overrides.c many.c plain_requests.c)
davit_add_suite(crowd_changes LIBRARIES change_harness SOURCES changes.c ../saves/saving.c)
