davit_add_suite(filters SOURCES editing.c running.c)
davit_add_suite(filter_changes LIBRARIES change_harness SOURCES changes.c ../saves/saving.c)
target_include_directories(test_filter_changes PRIVATE ../saves)
