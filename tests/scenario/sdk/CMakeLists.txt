block()
    set(DAVIT_PLUGIN_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/examples/plugins")
    add_subdirectory("${PROJECT_SOURCE_DIR}/sdk/examples" examples)
endblock()

# It brings its own tests: a soak of each feature, and a story that is played through.
find_package(box2d 2.4 QUIET)
if(box2d_FOUND AND DAVIT_STOCK AND TARGET davit::lua AND TARGET davit::net AND DAVIT_INSPECTOR AND DAVIT_MICROHTTPD_FOUND)
    set(davit_STOCK_DIR "${PROJECT_BINARY_DIR}")
    add_subdirectory("${PROJECT_SOURCE_DIR}/sdk/examples/quarry" quarry)
endif()

davit_add_suite(sdk SOURCES examples_test.c new_test.c PROGRAM
    DEPENDS shield muster power heater diary thruster game game_static
    DEFINITIONS EXAMPLES="${CMAKE_CURRENT_BINARY_DIR}/examples")
