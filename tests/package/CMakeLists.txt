# These build davit afresh and use it from outside. They are slow, so CTest starts them first.
foreach(test install fetch_content)
    add_test(NAME package_${test} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${test}.sh")
    set_tests_properties(package_${test} PROPERTIES LABELS package COST 1000 TIMEOUT 900
        ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};WERROR=${DAVIT_WERROR}")
endforeach()

set(walkthrough "${CMAKE_CURRENT_SOURCE_DIR}/walkthrough.sh" $<TARGET_FILE_DIR:davit>)
add_test(NAME tutorial COMMAND ${walkthrough} tutorial)
add_test(NAME mods_page COMMAND ${walkthrough} mods)
add_test(NAME manual COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/manual.sh" $<TARGET_FILE_DIR:davit>)
add_test(NAME shipping COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/shipping.sh" $<TARGET_FILE_DIR:davit>)
set_tests_properties(tutorial mods_page manual shipping PROPERTIES TIMEOUT 300)
if(NOT TARGET davit::lua)
    set_tests_properties(tutorial PROPERTIES DISABLED ON)
endif()
add_test(NAME links COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/links.sh")
