pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)
enable_language(CXX)
add_compile_options(-Wno-conversion)
set(fixture_sources "${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
set(fixture_output "${CMAKE_CURRENT_BINARY_DIR}/fixtures")

# Where a test finds things. DAVIT_TEST_STOCK holds plugins/ and experiences/.
add_library(davit_test_paths INTERFACE)
target_include_directories(davit_test_paths INTERFACE .)
target_compile_definitions(davit_test_paths INTERFACE _GNU_SOURCE
    DAVIT_TEST_SOURCE="${PROJECT_SOURCE_DIR}"
    DAVIT_TEST_FIXTURES="${fixture_sources}"
    DAVIT_TEST_BUILT="${fixture_output}"
    DAVIT_TEST_PROGRAM="${PROJECT_BINARY_DIR}/bin/davit"
    DAVIT_TEST_STOCK="${PROJECT_BINARY_DIR}"
    DAVIT_TEST_CC="${CMAKE_C_COMPILER}"
    DAVIT_TEST_SDK="${PROJECT_SOURCE_DIR}/sdk/include")

# An archive, so that a suite takes only the helpers that it uses.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(davit_test_support STATIC ${support})
target_link_libraries(davit_test_support PUBLIC davit_test_paths PkgConfig::CHECK
                      PkgConfig::CJSON davit::sdk)
target_include_directories(davit_test_support PUBLIC support ../host ../host/include)

# Makes the suites of a folder depend on its fixtures, in whichever order they were added.
function(davit_fixture_group result)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${folder}_fixtures" group)
    if(NOT TARGET ${group})
        add_custom_target(${group})
    endif()
    set(${result} ${group} PARENT_SCOPE)
endfunction()

#[[
davit_add_suite(NAME SOURCES file... [option...])

One Check executable, tests/bin/test_NAME, and the CTest test NAME. It sees the host's internals.

  CLI                   Sees the internals of host/tools, and the host's exported calls only.
  PROGRAM, STOCK        Needs the davit program, or the stock features, to be built.
  LIBRARIES, DEFINITIONS, DEPENDS
  LABELS label...       `tsan` has CI run it under ThreadSanitizer too.
  TIMEOUT seconds       300 by default.
]]
function(davit_add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "CLI;PROGRAM;STOCK" "TIMEOUT"
                          "SOURCES;LIBRARIES;DEFINITIONS;DEPENDS;LABELS")
    set(target test_${name})
    add_executable(${target} ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
    target_compile_definitions(${target} PRIVATE ${arg_DEFINITIONS})
    target_link_libraries(${target} PRIVATE davit_test_support ${arg_LIBRARIES})
    if(arg_CLI)
        target_link_libraries(${target} PRIVATE davit_cli_objects davit::static)
    else()
        target_link_libraries(${target} PRIVATE davit_objects)
    endif()

    davit_fixture_group(fixtures)
    add_dependencies(${target} ${fixtures} ${arg_DEPENDS})
    if(arg_PROGRAM)
        add_dependencies(${target} davit)
    endif()
    if(arg_STOCK)
        add_dependencies(${target} davit_stock)
    endif()
    if(tsan IN_LIST arg_LABELS)
        add_dependencies(tsan_tests ${target})
    endif()

    if(NOT arg_TIMEOUT)
        set(arg_TIMEOUT 300)
    endif()
    add_test(NAME ${name} COMMAND ${target})
    set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT ${arg_TIMEOUT})
endfunction()
add_custom_target(tsan_tests)

#[[
davit_add_fixture(PATH [option of davit_add_plugin...])

Builds the feature in fixtures/PATH, from all the files there, as DAVIT_TEST_BUILT/PATH. Its name is
the last part of PATH, and its target fixture_PATH with underscores.

  FROM path             Another folder under fixtures/, for a variant made with DEFINITIONS.
  SOURCES file...       In place of all the C and C++ files.
  ALLOW_UNDEFINED       Lets the library import what nothing defines.
]]
function(davit_add_fixture path)
    cmake_parse_arguments(PARSE_ARGV 1 arg "ALLOW_UNDEFINED" "FROM;MANIFEST"
                          "SOURCES;LIBRARIES;DEFINITIONS;USES")
    if(NOT arg_FROM)
        set(arg_FROM "${path}")
    endif()
    cmake_path(ABSOLUTE_PATH arg_FROM BASE_DIRECTORY "${fixture_sources}")
    file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE "${arg_FROM}" "${arg_FROM}/*")
    if(NOT arg_SOURCES)
        set(arg_SOURCES ${data})
        list(FILTER arg_SOURCES INCLUDE REGEX "\\.(c|cpp)$")
    endif()
    if(NOT arg_MANIFEST)
        set(arg_MANIFEST NONE)
        if(feature.json IN_LIST data)
            set(arg_MANIFEST feature.json)
        endif()
    endif()
    list(FILTER data EXCLUDE REGEX "\\.(c|cpp|h)$|^feature\\.json$")

    cmake_path(GET path FILENAME name)
    string(MAKE_C_IDENTIFIER "fixture_${path}" target)
    davit_add_plugin(${name} ${arg_UNPARSED_ARGUMENTS} NO_BUNDLE TARGET ${target} FROM "${arg_FROM}"
        OUTPUT "${fixture_output}/${path}" MANIFEST "${arg_MANIFEST}" SOURCES ${arg_SOURCES}
        FILES ${data} LIBRARIES davit_test_paths ${arg_LIBRARIES} DEFINITIONS ${arg_DEFINITIONS}
        USES ${arg_USES})
    if(arg_ALLOW_UNDEFINED)
        target_link_options(${target} PRIVATE "LINKER:-z,undefs")
    endif()
    davit_fixture_group(fixtures)
    add_dependencies(${fixtures} ${target})
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt scenario/*/CMakeLists.txt)
foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
