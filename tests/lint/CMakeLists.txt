foreach(check layers names rings system_calls)
    add_test(NAME lint_${check} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${check}_test.sh")
endforeach()
