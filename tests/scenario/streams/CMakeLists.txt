davit_add_suite(streams PROGRAM LIBRARIES change_harness SOURCES streams.c ../saves/saving.c)
target_include_directories(test_streams PRIVATE ../saves)
