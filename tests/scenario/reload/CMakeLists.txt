davit_add_suite(reload LIBRARIES change_harness
    SOURCES classes.c conversions.c documents.c endurance.c engine.c images.c migration.c
            renames.c survivors.c transaction.c usage.c versions.c walk.c)

# Its tests compile the libraries that they need.
davit_add_suite(bundled PROGRAM LIBRARIES change_harness
    SOURCES bundled.c bundled_cxx.c workshop.c usage.c
    DEFINITIONS "DAVIT_TEST_GAME_LIBRARY=\"$<TARGET_FILE:game_library>\"")
add_library(game_library SHARED "${fixture_sources}/change/game_library/game_library.c")
target_link_libraries(game_library PRIVATE davit::sdk)
target_link_libraries(test_bundled PRIVATE game_library)
find_program(DAVIT_TEST_GXX g++)
find_program(DAVIT_TEST_CLANGXX clang++)
foreach(compiler GXX CLANGXX)
    if(DAVIT_TEST_${compiler})
        target_compile_definitions(test_bundled PRIVATE
            DAVIT_TEST_${compiler}="${DAVIT_TEST_${compiler}}")
    else()
        message(STATUS "DAVIT_TEST_${compiler} was not found, so its plugins will not be tested")
    endif()
endforeach()
