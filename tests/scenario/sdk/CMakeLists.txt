block()
    set(DAVIT_PLUGIN_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/examples/plugins")
    add_subdirectory("${PROJECT_SOURCE_DIR}/sdk/examples" examples)
endblock()

davit_add_suite(sdk SOURCES examples_test.c new_test.c PROGRAM
    DEPENDS shield muster power heater diary thruster game game_static
    DEFINITIONS EXAMPLES="${CMAKE_CURRENT_BINARY_DIR}/examples")
