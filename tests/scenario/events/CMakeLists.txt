davit_add_suite(events SOURCES keys.c structs.c subscribers.c)
# Keys are compared in another way when the compiler can see them, which takes optimisation.
set_source_files_properties(keys.c PROPERTIES COMPILE_OPTIONS -O2)

davit_add_fixture(cpp/gong)
davit_add_suite(event_changes PROGRAM LIBRARIES change_harness
    SOURCES changes.c tools.c ../saves/saving.c DEFINITIONS CXX="${CMAKE_CXX_COMPILER}")
target_include_directories(test_event_changes PRIVATE ../saves)
