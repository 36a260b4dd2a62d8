davit_add_fixture(loader/plain)
davit_add_fixture(loader/second FROM loader/plain DEFINITIONS BUILD=2)
davit_add_fixture(loader/newer_abi FROM loader/plain DEFINITIONS NEWER_ABI)
davit_add_fixture(loader/no_descriptor FROM loader/plain DEFINITIONS NO_DESCRIPTOR)
davit_add_fixture(loader/entry_is_data FROM loader/plain DEFINITIONS ENTRY_IS_DATA)
davit_add_fixture(loader/no_entry FROM loader/plain DEFINITIONS NO_ENTRY)
davit_add_fixture(loader/undefined FROM loader/plain DEFINITIONS IMPORTS ALLOW_UNDEFINED)
davit_add_fixture(loader/resident FROM loader/plain)
target_link_options(fixture_loader_resident PRIVATE "LINKER:-z,nodelete")

add_library(neighbour SHARED "${fixture_sources}/loader/neighbour/neighbour.c")
target_link_libraries(neighbour PRIVATE davit::sdk)
set_target_properties(neighbour PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${fixture_output}/loader")
davit_add_fixture(loader/sociable FROM loader/plain DEFINITIONS IMPORTS LIBRARIES neighbour)
davit_add_fixture(loader/borrower FROM loader/plain DEFINITIONS NO_ENTRY LIBRARIES neighbour)
target_link_options(fixture_loader_borrower PRIVATE "LINKER:--no-as-needed")
set_target_properties(fixture_loader_sociable PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/../../lib")

davit_add_suite(documents PROGRAM SOURCES
    desk.c bind.c catalogue.c experience.c literal.c manifest.c memory.c syntax.c version.c
    library.c loader.c migration.c)
target_link_options(test_documents PRIVATE "LINKER:--wrap=statvfs")
davit_add_suite(document_threads SOURCES threads.c LABELS tsan)

function(davit_has_jsonschema result python)
    execute_process(COMMAND "${python}" -c "import jsonschema" RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

find_program(DAVIT_SCHEMA_PYTHON python3 HINTS /usr/bin VALIDATOR davit_has_jsonschema)
if(DAVIT_SCHEMA_PYTHON)
    add_test(NAME schemas COMMAND "${DAVIT_SCHEMA_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/schemas.py"
                                  "${PROJECT_SOURCE_DIR}" "$<TARGET_FILE:davit>")
    set_tests_properties(schemas PROPERTIES COST 10) # or it would be the last, and run alone
else()
    message(STATUS "Python's jsonschema was not found, so the schemas will not be tested")
endif()
