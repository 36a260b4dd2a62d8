add_test(NAME layer_check COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh")
